// The levels of smoothed aggregation, stored as L, and the cycle through them.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "precond/amg/tentative.hpp"
#include "precond/chebyshev.hpp"

namespace treadle::detail {

template <Scalar L>
class Hierarchy {
 public:
  using W = Wide<L>;

  struct Finest {
    Rows<W> rows;
    double scale;             ///< the levels hold A times this
    const Matrix<L>* matrix;  ///< the same as L, if it exists already
  };

  Hierarchy(const Finest& a, NearNull<W> near_null, const Team& team);

  /// Keeps the aggregates and the prolongators, and computes the matrices again.
  void refresh(const Finest& a);

  /// One cycle from x = 0.
  void cycle(const L* r, L* x) const { cycle(0, r, x, Start::zero); }

  const HostSpace<L>& space() const { return levels_.front().smoother->space(); }
  std::string describe() const;

 private:
  enum class Start : std::uint8_t { zero, given };

  /// One way between a level and the next.
  struct Transfer {
    Transfer(Csr<L> rows, const Team& team)
        : entries(std::move(rows)), matrix(MatrixAccess<L>::make(rows_of(entries), team)) {}

    Csr<L> entries;  // for the Galerkin product
    Matrix<L> matrix;
  };

  struct Level {
    std::optional<Matrix<L>> own;
    const Matrix<L>* a = nullptr;
    std::unique_ptr<Chebyshev<L>> smoother;
    std::unique_ptr<Transfer> down;
    std::unique_ptr<Transfer> up;
    std::vector<W> inverse;  // dense, of a last level that is small
  };

  void load(Level& level, const Finest& a) const;
  bool coarsen(Level& level, const Rows<W>& a, NearNull<W>& near_null) const;
  void cycle(std::size_t depth, const L* r, L* x, Start start) const;

  Team team_;
  std::deque<Level> levels_;  // a deque, because smoothers refer to their level's matrix
};

}  // namespace treadle::detail
