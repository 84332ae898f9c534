// The error for a matrix that is not definite. `sign` is 1 if it should be positive, or else -1.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// Throws NotPositiveDefinite, for the `value` that `what` has in `row`.
[[noreturn]] void refuse_pivot(std::string_view what, std::int64_t row, double value, int sign);

/// The first row whose diagonal entry is zero or has the wrong sign.
template <Scalar T>
std::optional<std::int64_t> find_unfit_diagonal(const Rows<T>& a, int sign) {
  for (std::int64_t i = 0; i < a.rows; ++i) {
    if (sign * std::real(value_at(a, i, i)) <= 0) return i;
  }
  return std::nullopt;
}

/// Throws for that row.
template <Scalar T>
void check_diagonal(const Rows<T>& a, int sign = 1);

}  // namespace treadle::detail
