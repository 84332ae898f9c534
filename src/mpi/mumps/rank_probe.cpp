#include "mpi/mumps/rank_probe.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "core/failures.hpp"
#include "direct/tuning.hpp"

namespace treadle::detail {
namespace {

/// This rank's segment of `probe_vector`.
template <Scalar W>
std::vector<W> probe_segment(const IndexMap& map) {
  std::minstd_rand random;
  random.discard(map.first());
  std::vector<W> values(map.owned());
  for (W& value : values) value = static_cast<double>(random()) * 0x1p-30 - 0.5;
  return values;
}

/// Infinite for NaN.
template <Scalar W>
double mean_size(const IndexMap& map, const std::vector<W>& values) {
  double sum = 0;
  for (const W value : values) sum += squared(value);
  sum = map.comm().reduce(sum);
  return std::isnan(sum) ? HUGE_VAL : std::sqrt(sum / static_cast<double>(map.global_size()));
}

/// b - A x
template <Scalar W>
std::vector<W> remainder_of(const DistCsr<W>& a, const std::vector<W>& x, std::vector<W> b) {
  Buffer<W> held;
  const W* const all = a.column_map.ghosted(x.data(), held);
  for (std::int64_t i = 0; i < a.local.rows; ++i) {
    for (auto k = a.local.offsets[i]; k < a.local.offsets[i + 1]; ++k)
      b[i] -= times(a.local.values[k], all[a.local.columns[k]]);
  }
  return b;
}

template <Scalar W>
std::int64_t row_of_largest(const IndexMap& map, const std::vector<W>& x) {
  struct Peak {
    double size = -1;
    std::int64_t row = 0;
  } own;
  for (std::int64_t i = 0; i < map.owned(); ++i) {
    if (max_norm(x[i]) > own.size) own = {max_norm(x[i]), map.first() + i};
  }
  return std::ranges::max(map.comm().all_gather(own), {}, &Peak::size).row;
}

}  // namespace

template <Scalar W>
RankProbe<W>::RankProbe(Mumps<W>& mumps, const DistCsr<W>& a, double epsilon)
    : mumps_(mumps), a_(a), epsilon_(epsilon) {
  factor(tuning::kNullPivot);
  growth_ = measure();
  if (pivots_.null > 0 || growth_.error <= tuning::kUnstableError) return;
  threshold_ = tuning::kStrictThreshold;
  factor(tuning::kNullPivot);
  growth_ = measure();
}

template <Scalar W>
void RankProbe<W>::factor(double null) {
  pivots_ = mumps_.factor({threshold_, null});
}

template <Scalar W>
InverseGrowth RankProbe<W>::measure() const {
  const IndexMap& map = a_.row_map;
  const std::vector<W> b = probe_segment<W>(map);
  std::vector<W> x = b;
  mumps_.solve(x.data());
  InverseGrowth found{.first = mean_size(map, x), .norm = HUGE_VAL, .row = row_of_largest(map, x)};
  if (std::isinf(found.first) || pivots_.null > 0) return found;
  found.error = mean_size(map, remainder_of(a_, x, b)) / found.first;
  found.norm = 0;
  // A random b has only about 1 / sqrt(rows) of its length along a null vector.
  const double most = found.first * std::sqrt(static_cast<double>(map.global_size()));
  if (most * std::max(epsilon_, found.error) < tuning::kNullSize / tuning::kUnluckyProbe)
    return found;
  for (W& value : x) value = conjugate(value) / found.first;
  mumps_.solve(x.data(), /*is_transposed=*/true);
  found.norm = mean_size(map, x);
  return found;
}

template <Scalar W>
bool RankProbe<W>::is_clear_of(double roundings) const {
  return growth_.norm * std::max(epsilon_, growth_.error) * roundings < 1;
}

template <Scalar W>
bool RankProbe<W>::solves_consistent_systems() const {
  const IndexMap& map = a_.row_map;
  const std::vector<W> b = remainder_of(a_, probe_segment<W>(map), std::vector<W>(map.owned()));
  std::vector<W> x = b;
  mumps_.solve(x.data());
  const double residual = std::max(tuning::kConsistentResidual, tuning::kNoisePivot * epsilon_);
  return mean_size(map, x) < tuning::kUselessGrowth &&
         mean_size(map, remainder_of(a_, x, b)) < residual;
}

template <Scalar W>
RankReport RankProbe<W>::judge() {
  RankReport found{.is_singular = pivots_.null > 0 || growth_.first >= tuning::kSingularGrowth};
  if (is_clear_of(1 / tuning::kNullSize)) return found;

  const double epsilon = std::clamp(growth_.error, epsilon_, std::sqrt(epsilon_));
  const double gap = std::pow(epsilon, -tuning::kGapPower);
  const double small = std::pow(epsilon, tuning::kSmallPivotPower);
  double null = std::min(tuning::kNoisePivot * epsilon, small);
  for (factor(null); pivots_.null == 0; factor(null)) {
    // Without a small pivot it is the solution that grows, as in x(i + 1) = 2 x(i), not its error.
    if (null == small) return {};
    null = std::min(null * gap, small);
  }

  const PivotCounts negligible = pivots_;
  while (null <= small) {
    const std::int64_t below = pivots_.null;
    null *= gap;
    factor(null);
    // A row counts as null only if all of it is small, so the counts can agree without a gap.
    if (pivots_.null != below || !(measure().first * null < 1)) continue;
    if (!solves_consistent_systems())
      throw Declined(Declined::Cause::rank, "the matrix is too singular for MUMPS");
    found.rank = Rank::deficient;
    return found;
  }
  factor(tuning::kNullPivot);
  found.rank = is_clear_of(1) ? Rank::full : Rank::blurred;
  found.is_damped = pivots_.null > 0;
  if (found.rank == Rank::blurred) pivots_ = negligible;
  return found;
}

TREADLE_INSTANTIATE_WIDE_CLASS(RankProbe);

}  // namespace treadle::detail
