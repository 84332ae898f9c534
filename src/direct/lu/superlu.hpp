// The only code that sees SuperLU.
#pragma once

#include <memory>
#include <vector>

#include <treadle/sparse/matrix.hpp>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

enum class Pivots : std::uint8_t { diagonal_if_fair, any_row, largest };

/// P A Q = L U, for W = double or its complex form.
template <Scalar W>
class SuperLu {
 public:
  /// The rows of `columns` are the columns of A, and `places` is Q. They must hold a transversal:
  /// SuperLU reads out of bounds if the pattern alone makes A singular.
  SuperLu(const Rows<W>& columns, std::vector<int> places, Pivots pivots);
  SuperLu(const SuperLu&) = delete;
  SuperLu& operator=(const SuperLu&) = delete;
  ~SuperLu();

  /// The factors are then of no use.
  bool met_zero_pivot() const;
  std::int64_t entries() const;
  /// The sizes of the diagonal of U.
  std::vector<double> pivots() const;

  /// Overwrites b with x, for A or its adjoint.
  void solve(W* b, Operation operation = Operation::plain) const;

 private:
  struct Factors;
  std::unique_ptr<Factors> factors_;
};

}  // namespace treadle::detail
