#include "solve/row_weights.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <optional>
#include <vector>

#include "precond/jacobi.hpp"

namespace treadle::detail {
namespace {

// Rows this much smaller than the typical one would be hidden by it.
constexpr double kHiddenBelow = 1e-6;

/// The median of the values that lie between zero and `limit`, if there are any.
template <class R>
std::optional<R> median_below(const Buffer<R>& values, double limit) {
  std::vector<R> kept;
  std::ranges::copy_if(values, std::back_inserter(kept),
                       [=](R value) { return value > 0 && value < limit; });
  if (kept.empty()) return std::nullopt;
  const auto middle = kept.begin() + (kept.size() - 1) / 2;
  std::ranges::nth_element(kept, middle);
  return *middle;
}

template <class R>
R typical_entry(const Buffer<R>& sizes, const Buffer<R>& couplings) {
  constexpr double kAll = std::numeric_limits<double>::infinity();
  R typical = median_below(sizes, kAll).value_or(1);
  typical = std::min(typical, median_below(couplings, kAll).value_or(typical));
  while (const auto smaller = median_below(sizes, kHiddenBelow * typical)) typical = *smaller;
  return typical;
}

}  // namespace

template <Scalar T>
Buffer<Real<T>> weigh_rows(const Rows<T>& a, const Team& team) {
  using R = Real<T>;
  Buffer<R> weights(a.rows);  // at first the largest entry of each row
  Buffer<R> couplings(a.rows);
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      R diagonal = 0;
      R coupling = 0;
      for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        R& largest = a.columns[k] == i ? diagonal : coupling;
        largest = std::max(largest, std::abs(a.values[k]));
      }
      weights[i] = std::max(diagonal, coupling);
      couplings[i] = coupling;
    }
  });
  const R typical = typical_entry(weights, couplings);
  for (R& weight : weights) weight = finite_inverse(std::max(weight, typical));
  return weights;
}

#define TREADLE_INSTANTIATE(T) template Buffer<Real<T>> weigh_rows(const Rows<T>&, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
