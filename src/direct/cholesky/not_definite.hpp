// The error for a matrix that is not definite. `sign` is 1 if it should be positive, or else -1.
#pragma once

#include <cstdint>
#include <string_view>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// Throws NotPositiveDefinite, for the `value` that `what` has in `row`.
[[noreturn]] void refuse_pivot(std::string_view what, std::int64_t row, double value, int sign);

/// Throws for the first diagonal entry that is zero or has the wrong sign.
template <Scalar T>
void check_diagonal(const Rows<T>& a, int sign = 1);

}  // namespace treadle::detail
