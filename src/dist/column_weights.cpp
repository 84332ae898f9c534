#include "dist/column_weights.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace treadle::detail {

template <Scalar T>
Weights<T> weigh_columns(const DistCsr<T>& matrix) {
  const Rows<T>& a = matrix.local;
  const IndexMap& map = matrix.column_map;
  using R = Real<T>;
  std::vector<double> sizes(a.cols);
  std::vector<double> squares(a.cols);  // in units of the column's largest entry
  for (std::int64_t k = 0; k < a.nonzeros(); ++k) {
    sizes[a.columns[k]] = std::max<double>(sizes[a.columns[k]], std::abs(a.values[k]));
  }
  map.accumulate_ghosts(sizes.data(), std::ranges::max);
  map.update_ghosts(sizes.data());
  for (std::int64_t k = 0; k < a.nonzeros(); ++k) {
    squares[a.columns[k]] += squared(a.values[k], inverse_or_zero(sizes[a.columns[k]]));
  }
  map.accumulate_ghosts(squares.data(), std::plus());
  Buffer<R> weights(map.owned());
  SizeRange range;
  for (std::int64_t j = 0; j < weights.size(); ++j) {
    weights[j] = inverse_or_zero(static_cast<R>(sizes[j] * std::sqrt(squares[j])));
    range.include(sizes[j]);
  }
  range = map.comm().reduce(range);
  const auto largest = static_cast<R>(range.most == 0 ? 1 : range.most);
  return {std::move(weights), largest, largest};
}

TREADLE_INSTANTIATE_FUNCTION(weigh_columns);

}  // namespace treadle::detail
