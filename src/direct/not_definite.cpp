#include "direct/not_definite.hpp"

#include <fmt/core.h>

#include <treadle/direct/cholesky.hpp>

#include "core/numbering.hpp"
#include "core/scalar.hpp"

namespace treadle::detail {

void refuse_pivot(std::string_view what, std::int64_t row, double value, int sign) {
  throw NotPositiveDefinite(
      fmt::format("the matrix is not {} definite: the {} of row {} {} is {:.3g}{}",
                  sign > 0 ? "positive" : "negative", what, shown(row), how_counted(), value + 0.0,
                  sign * value > 0 ? ", which is zero but for rounding" : ""),
      row);
}

template <Scalar T>
void check_diagonal(const Rows<T>& a, int sign) {
  if (const auto i = find_unfit_diagonal(a, sign))
    refuse_pivot("diagonal entry", *i, std::real(value_at(a, *i, *i)), sign);
}

TREADLE_INSTANTIATE_FUNCTION(check_diagonal);

}  // namespace treadle::detail
