#include "solve/row_weights.hpp"

#include <algorithm>

#include "precond/jacobi.hpp"

namespace treadle::detail {
namespace {

/// The median of the values that are not zero, or zero if there are none.
template <class R>
R median_of_nonzeros(Buffer<R> values) {
  R* const end = std::remove(values.begin(), values.end(), R{0});
  if (end == values.begin()) return 0;
  R* const middle = values.begin() + (end - values.begin() - 1) / 2;
  std::nth_element(values.begin(), middle, end);
  return *middle;
}

/// The least value that is not zero, or 1 if there is none.
template <class R>
R least_nonzero(const Buffer<R>& values) {
  R least = 0;
  for (const R value : values) {
    if (value != 0 && (least == 0 || value < least)) least = value;
  }
  return least == 0 ? 1 : least;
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
  R typical = median_of_nonzeros(std::move(couplings));
  if (typical == 0) typical = least_nonzero(weights);
  for (R& weight : weights) weight = finite_inverse(std::max(weight, typical));
  return weights;
}

#define TREADLE_INSTANTIATE(T) template Buffer<Real<T>> weigh_rows(const Rows<T>&, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
