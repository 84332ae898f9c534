#include "direct/probe.hpp"

#include <algorithm>
#include <cmath>

#include "sparse/ordering/strong_components.hpp"

namespace treadle::detail {
namespace {

template <Scalar W>
double root_mean_square(const std::vector<W>& values) {
  return norm_of(values) / std::sqrt(static_cast<double>(values.size()));
}

/// b - A x
template <Scalar W>
std::vector<W> residual_of(const Probe<W>& probe, const std::vector<W>& x, std::vector<W> b) {
  const ScaledRows<W>& a = probe.a;
  for_rows(a, probe.team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      W rest = b[i];
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
        rest -= times(a.scaled(i, k), x[a.columns[k]]);
      b[i] = rest;
    }
  });
  return b;
}

template <Scalar W>
std::vector<W> solution_of(const Probe<W>& probe, std::vector<W> b, Trans trans = Trans::none) {
  probe.factors.solve({b.data(), 1, static_cast<int>(b.size()), 1}, trans, Sweeps::both,
                      probe.team);
  return b;
}

/// The sizes under 1, sorted, and then 1.
template <Scalar W>
std::vector<double> small_sizes(std::span<const Pivot<W>> pivots) {
  std::vector<double> sizes{1};
  for (const Pivot<W>& pivot : pivots) {
    if (const double size = max_norm(pivot.value); size < 1) sizes.push_back(size);
  }
  std::ranges::sort(sizes);
  return sizes;
}

/// One with a fair part in a null vector of the transpose. L U may find a column null, and pair it
/// with any row.
template <Scalar W>
int dependent_row(const Probe<W>& probe) {
  const Pivot<W>& smallest = smallest_pivot(probe.factors);
  std::vector<W> y(probe.a.rows);
  y[smallest.column] = 1;
  y = solution_of(probe, std::move(y), Trans::transpose);
  const auto largest = std::ranges::max_element(y, {}, [](W value) { return max_norm(value); });
  const bool is_elsewhere = max_norm(y[smallest.row]) < tuning::kFairPivot * max_norm(*largest);
  return is_elsewhere ? static_cast<int>(largest - y.begin()) : smallest.row;
}

/// Those up to `least`, and those that the rounding of all the rows that they depend on explains.
template <Scalar W>
std::vector<bool> find_zeros(const Probe<W>& probe, double least, double epsilon) {
  const StrongComponents parts = find_strong_components(probe.a);
  std::vector<double> sizes(parts.count);
  for (const int part : parts.of_columns) ++sizes[part];
  std::vector<bool> is_zero;
  is_zero.reserve(probe.a.rows);
  for (const Pivot<W>& pivot : probe.factors.pivots()) {
    const double noise =
        tuning::kNoisePivot * epsilon * std::sqrt(sizes[parts.of_columns[pivot.row]]);
    is_zero.push_back(!(max_norm(pivot.value) > std::max(least, noise)));
  }
  return is_zero;
}

}  // namespace

template <Scalar W>
RankFinding Probe<W>::judge_rank(double epsilon) const {
  // Without a small pivot it is the solution that grows, as in x(i + 1) = 2 x(i), not its error.
  const double least = max_norm(smallest_pivot(factors).value);
  if (least >= std::pow(epsilon, tuning::kSmallPivotPower)) return {};

  const std::vector<W> b = probe_vector<W>(a.rows);
  std::vector<W> x = solution_of(*this, b);
  const double first = least > 0 ? root_mean_square(x) : HUGE_VAL;
  const double error =
      std::isfinite(first) ? root_mean_square(residual_of(*this, x, b)) / first : 0;
  const bool is_stable = error < tuning::kStableRoundings * epsilon;
  epsilon = std::max(epsilon, error);
  // A random b has only about 1 / sqrt(rows) of its length along a null vector.
  const double root = std::sqrt(static_cast<double>(a.rows));
  if (first * root * epsilon < tuning::kNullSize / tuning::kUnluckyProbe) return {};

  RankFinding found;
  found.is_singular = !(first < tuning::kSingularGrowth);
  found.is_stable = is_stable;
  const double small = std::pow(epsilon, tuning::kSmallPivotPower);
  const std::vector<double> sizes = small_sizes(factors.pivots());
  const auto gap = std::ranges::adjacent_find(sizes, [&](double lower, double upper) {
    return lower < small && lower < std::pow(epsilon, tuning::kGapPower) * upper &&
           upper > tuning::kNoisePivot * epsilon;
  });
  for (W& value : x) value = conjugate(value);
  const double reach =
      std::isfinite(first)
          ? root_mean_square(solution_of(*this, std::move(x), Trans::transpose)) / first * epsilon
          : HUGE_VAL;
  if (!(reach < 1)) found.rank = Rank::blurred;
  if (!(reach < tuning::kNullSize) && gap != sizes.end()) found.rank = Rank::deficient;
  if (found.is_regular()) return found;
  found.row = dependent_row(*this);
  found.is_zero = find_zeros(*this, gap == sizes.end() ? sizes.front() : *gap, epsilon);
  return found;
}

template <Scalar W>
bool Probe<W>::is_accurate() const {
  std::vector<W> b = probe_vector<W>(a.rows);
  for (const Pivot<W>& pivot : factors.pivots()) {
    if (max_norm(pivot.value) >= tuning::kFairPivot) b[pivot.row] = W{};
  }
  if (norm_of(b) == 0) return true;
  const std::vector<W> x = solution_of(*this, b);
  return norm_of(residual_of(*this, x, b)) <= tuning::kUnrefinedError * norm_of(x);
}

template <Scalar W>
bool Probe<W>::solves_consistent_systems() const {
  const std::vector<W> b = residual_of(*this, probe_vector<W>(a.rows), std::vector<W>(a.rows));
  const std::vector<W> x = solution_of(*this, b);
  return root_mean_square(x) < tuning::kUselessGrowth &&
         root_mean_square(residual_of(*this, x, b)) < tuning::kConsistentResidual;
}

template <Scalar W>
bool Probe<W>::converges(double rate) const {
  std::vector<W> r = probe_vector<W>(a.rows);
  const double root = std::sqrt(static_cast<double>(a.rows));
  // The first step may well raise the residual.
  for (double most = tuning::kMostFirstResidual * root;;) {
    r = residual_of(*this, solution_of(*this, r), r);
    const double norm = norm_of(r);
    if (norm < tuning::kProvingResidual) return true;
    if (!(norm < most)) return false;
    most = rate * norm;
  }
}

// One step of inverse iteration: whether x = inv(A) e has x' A x <= O(epsilon) x' diag(A) x.
template <Scalar W>
const Pivot<W>* Probe<W>::false_pivot(double epsilon) const {
  // Rounding errors from all n rows can accumulate in a pivot that should be zero.
  const double suspect = std::max(
      std::sqrt(epsilon), tuning::kZeroEigenvalueEpsilons * epsilon * static_cast<double>(a.rows));
  const Pivot<W>& smallest = smallest_pivot(factors);
  if (std::real(smallest.value) >= std::min(4 * suspect, 1.0)) return nullptr;
  std::vector<W> x(a.rows);
  x[smallest.row] = 1;
  x = solution_of(*this, std::move(x));
  double weight = 0;
  for (std::int64_t i = 0; i < a.rows; ++i)
    weight += squared(x[i]) * std::real(a.scaled(i, find_entry(a, i, i) - a.values));
  return std::real(x[smallest.row]) > tuning::kZeroEigenvalueEpsilons * epsilon * weight
             ? nullptr
             : &smallest;
}

template struct Probe<double>;
template struct Probe<std::complex<double>>;

}  // namespace treadle::detail
