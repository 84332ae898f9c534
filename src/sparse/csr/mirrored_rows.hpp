#pragma once

#include <optional>

#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/symmetry.hpp"

namespace treadle::detail {

/// A square matrix without the entries whose mirror image is not stored. If it is Hermitian to
/// rounding, those are as good as zero. It is borrowed where there are none.
template <Scalar T>
class MirroredRows {
 public:
  MirroredRows(const Rows<T>& a, const Team& team) : given_(a) {
    if (!find_asymmetry(a, Mirror::stored_conjugate, team)) return;
    fault_ = find_asymmetry(a, Mirror::conjugate_to_rounding, team);
    kept_ = entries_where(a, team, [&](auto i, auto j) { return find_entry(a, j, i) != nullptr; });
  }

  Rows<T> rows() const { return kept_ ? rows_of(*kept_) : given_; }
  /// Where the matrix is not Hermitian to rounding.
  const std::optional<Position>& fault() const { return fault_; }

 private:
  Rows<T> given_;
  std::optional<Csr<T>> kept_;
  std::optional<Position> fault_;
};

}  // namespace treadle::detail
