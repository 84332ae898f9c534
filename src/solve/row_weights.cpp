#include "solve/row_weights.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <vector>
#include "solve/tuning.hpp"

namespace treadle::detail {
namespace {

/// The median of the values that lie between zero and `limit`, if there are any. Where they are
/// many, a sample gives it.
template <class R>
std::optional<R> median_below(const Buffer<R>& values, double limit, const Communicator& comm) {
  const auto counts = [=](R value) { return value > 0 && value < limit; };
  const std::int64_t stride =
      comm.total(std::ranges::count_if(values, counts)) / tuning::kMedianSamples + 1;
  std::vector<double> kept;
  std::int64_t wait = 1;
  std::ranges::copy_if(values, std::back_inserter(kept), [&](R value) {
    if (!counts(value) || --wait > 0) return false;
    wait = stride;
    return true;
  });
  kept = comm.all_gather_v(kept);
  if (kept.empty()) return std::nullopt;
  const auto middle = kept.begin() + (kept.size() - 1) / 2;
  std::ranges::nth_element(kept, middle);
  return static_cast<R>(*middle);
}

/// `sizes` has a zero for each row that is left out.
template <class R>
R typical_entry(const Buffer<R>& sizes, const Buffer<R>& couplings, double least_size,
                const Communicator& comm) {
  R typical = median_below(sizes, HUGE_VAL, comm).value_or(1);
  typical = std::min(typical, median_below(couplings, HUGE_VAL, comm).value_or(typical));
  while (least_size < tuning::kHiddenRowsBelow * typical) {
    typical = median_below(sizes, tuning::kHiddenRowsBelow * typical, comm)
                  .value_or(static_cast<R>(least_size));
  }
  return typical;
}

}  // namespace

template <Scalar T>
Weights<T> weigh_rows(const Rows<T>& a, const std::vector<DirichletRow<T>>& dirichlet,
                      const Communicator& comm, const Team& team) {
  using R = Real<T>;
  Buffer<R> weights(a.rows);  // at first the largest entry of each row that counts
  Buffer<R> couplings(a.rows);
  const SizeRange own = sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    SizeRange range;
    for (; i < end; ++i) {
      R diagonal = 0;
      R coupling = 0;
      for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        const R size = std::abs(a.values[k]);
        diagonal += a.columns[k] == i ? size : 0;
        coupling = std::max(coupling, a.columns[k] == i ? 0 : size);
      }
      weights[i] = coupling == 0 && !dirichlet.empty() ? 0 : std::max(diagonal, coupling);
      couplings[i] = coupling;
      range.include(weights[i]);
    }
    return range;
  });
  const SizeRange sizes = comm.reduce(own);
  const R typical = typical_entry(weights, couplings, sizes.least, comm);
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) weights[i] = finite_inverse(std::max(weights[i], typical));
  });
  for (const auto& [i, diagonal] : dirichlet) weights[i] = finite_inverse(std::abs(diagonal));
  return {std::move(weights), typical, std::max(typical, static_cast<R>(sizes.most))};
}

TREADLE_INSTANTIATE_FUNCTION(weigh_rows);

}  // namespace treadle::detail
