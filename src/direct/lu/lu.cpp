#include "direct/lu/lu.hpp"

#include <algorithm>
#include <cmath>

#include "direct/tuning.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/transpose.hpp"
#include "sparse/ordering/matching.hpp"

namespace treadle::detail {
namespace {

/// Drops the zeros of A, and stores an entry in column `kept[i]` of each row i, if `kept` has any.
template <Scalar W>
Csr<W> nonzeros_and(const std::vector<int>& kept, const Rows<W>& a, const Team& team) {
  return build_rows<W>({a.rows, a.cols, a.nonzeros() + a.rows}, team, [&] {
    return [&](std::int64_t i, RowWriter<W>& out) {
      const std::int64_t middle = kept.empty() ? -1 : kept[i];
      const auto copy_if = [&](bool above) {
        for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
          const bool wanted = above ? a.columns[k] > middle : a.columns[k] < middle;
          if (wanted && a.values[k] != W{}) out.add(a.columns[k], a.values[k]);
        }
      };
      copy_if(false);
      if (middle >= 0) out.add(middle, value_at(a, i, middle));
      copy_if(true);
    };
  });
}

template <Scalar W>
double root_mean_square(const std::vector<W>& values) {
  double sum = 0;
  for (const W value : values) sum += std::norm(value);
  return std::sqrt(sum / static_cast<double>(values.size()));
}

/// The root mean square of b - A x, given the columns of A.
template <Scalar W>
double residual_of(const Rows<W>& columns, const std::vector<W>& x, std::vector<W> b) {
  for (std::int64_t j = 0; j < columns.rows; ++j) {
    for (auto k = columns.offsets[j]; k < columns.offsets[j + 1]; ++k) {
      b[columns.columns[k]] -= columns.values[k] * x[j];
    }
  }
  return root_mean_square(b);
}

template <Scalar W>
LuPlan plan_for(const Rows<W>& columns, const Pattern& rows) {
  std::int64_t fair = 0;
  for (std::int64_t j = 0; j < columns.rows; ++j) {
    fair += std::abs(value_at(columns, j, j)) >= tuning::kFairPivot ? 1 : 0;
  }
  LuPlan plan{order_for_diagonal_pivots(rows), Pivots::diagonal_if_fair};
  if (static_cast<double>(fair) <
      tuning::kLeastShareOfFairPivots * static_cast<double>(columns.rows)) {
    Ordering safe = order_for_any_pivots(rows);
    if (safe.entries < tuning::kUselessBound * plan.ordering.entries) plan = {std::move(safe)};
  }

  constexpr double kBytesPerRow = 600;  // of panels and markers
  constexpr double kPlaces = 30;
  constexpr double kBlasBuffer = 160e6;
  const auto stored = static_cast<double>(columns.nonzeros());
  const double entry = sizeof(W) + sizeof(int);
  // The factors grow by copying, so part of them is held twice.
  plan.bytes = (3 * plan.ordering.entries + stored) * entry + kBytesPerRow * columns.rows;
  plan.address_space = plan.bytes + 2 * kPlaces * stored * entry + kBlasBuffer;
  plan.indexable = plan.ordering.entries < 0x1p30;
  return plan;
}

}  // namespace

template <Scalar W>
Lu<W>::Lu(const Rows<W>& a, const Team& team) : row_scales_(a.rows), column_scales_(a.rows) {
  // SuperLU reads out of bounds where the pattern alone makes a matrix singular.
  transversal_ = transversal(rows_of(nonzeros_and({}, a, team)));
  const Csr<W> rows = nonzeros_and(transversal_, a, team);
  columns_ = transpose(rows_of(rows), team);
  equilibrate();
  plan_ = plan_for(rows_of(columns_), rows_of(rows));
}

// By powers of two, so that the largest entry of each row, and then of each column, is near 1.
template <Scalar W>
void Lu<W>::equilibrate() {
  const Pattern a = rows_of(columns_);
  const std::span<W> values = columns_.values();
  for (std::int64_t k = 0; k < a.nonzeros(); ++k) {
    row_scales_[a.columns[k]] = std::max(row_scales_[a.columns[k]], std::abs(values[k]));
  }
  for (double& scale : row_scales_) scale = 1 / power_of_two_below<double>(scale);
  for (std::int64_t j = 0; j < a.rows; ++j) {
    double largest = 0;
    for (auto k = a.offsets[j]; k < a.offsets[j + 1]; ++k) {
      largest = std::max(largest, std::abs(values[k] *= row_scales_[a.columns[k]]));
    }
    column_scales_[j] = 1 / power_of_two_below<double>(largest);
    for (auto k = a.offsets[j]; k < a.offsets[j + 1]; ++k) values[k] *= column_scales_[j];
  }
}

/// Largest entries mislead where columns come in very different units, and then make a regular
/// matrix look singular. Returns false, and changes nothing, if that is not the cause.
template <Scalar W>
bool Lu<W>::scale_by_matching() {
  const Rows<W> a = rows_of(columns_);
  const std::optional<Matching> matching = heaviest_matching(a);
  if (!matching) return false;
  double least = 1;
  for (std::int64_t j = 0; j < a.rows; ++j) {
    least = std::min(least, std::abs(value_at(a, j, matching->columns[j])));
  }
  const auto scaled = [](std::vector<double> scales, const std::vector<double>& exponents) {
    for (std::size_t i = 0; i < scales.size(); ++i)
      scales[i] *= std::exp2(std::round(exponents[i]));
    return scales;
  };
  // `a` is the transpose.
  std::vector<double> of_rows = scaled(row_scales_, matching->column_exponents);
  std::vector<double> of_columns = scaled(column_scales_, matching->row_exponents);
  const auto is_normal = [](double scale) { return std::isnormal(scale); };
  if (least >= tuning::kFairPivot || !std::ranges::all_of(of_rows, is_normal) ||
      !std::ranges::all_of(of_columns, is_normal)) {
    return false;
  }
  const std::span<W> values = columns_.values();
  for (std::int64_t j = 0; j < a.rows; ++j) {
    for (auto k = a.offsets[j]; k < a.offsets[j + 1]; ++k) {
      values[k] *= std::exp2(std::round(matching->row_exponents[j]) +
                             std::round(matching->column_exponents[a.columns[k]]));
    }
  }
  row_scales_ = std::move(of_rows);
  column_scales_ = std::move(of_columns);
  return true;
}

template <Scalar W>
void Lu<W>::factor_stably(const std::vector<W>& arbitrary, double epsilon) {
  factor_as_planned();
  if (judge_rank(arbitrary, epsilon) || columns_.rows() > tuning::kMostRowsToFill) return;
  plan_.pivots = Pivots::largest;
  factor_as_planned();
  judge_rank(arbitrary, epsilon);
}

template <Scalar W>
void Lu<W>::factor(IfSingular remedy, double epsilon) {
  const Rows<W> a = rows_of(columns_);
  const std::vector<W> arbitrary = probe_vector<W>(a.rows);
  factor_stably(arbitrary, epsilon);
  if ((singular_ || rank_ != Rank::full) && scale_by_matching()) factor_stably(arbitrary, epsilon);

  std::vector<W> consistent(a.rows);
  for (std::int64_t j = 0; j < a.rows; ++j) {
    for (auto k = a.offsets[j]; k < a.offsets[j + 1]; ++k) {
      consistent[a.columns[k]] += a.values[k] * arbitrary[j];
    }
  }
  const auto solves = [&](std::vector<W> b) { return growth(b) < tuning::kUselessGrowth; };
  solves_consistent_ = !singular_ || solves(consistent);
  if (!solves_consistent_ && remedy == IfSingular::shift) {
    for (std::int64_t i = 0; i < a.rows; ++i) {
      W& entry = columns_.values()[find_entry(a, transversal_[i], i) - a.values];
      entry += std::copysign(tuning::kSingularShift, std::real(entry)) *
               (1 + std::real(arbitrary[i]) / 4);
    }
    factor_as_planned();
    solves_consistent_ = solves(consistent);
  }
  columns_ = {};
}

template <Scalar W>
void Lu<W>::factor_as_planned() {
  factors_.reset();
  factors_ = std::make_unique<SuperLu<W>>(rows_of(columns_), plan_.ordering.places, plan_.pivots);
}

/// Returns false if the factors' own errors, which small pivots let grow, are what blurs the rank.
template <Scalar W>
bool Lu<W>::judge_rank(const std::vector<W>& arbitrary, double epsilon) {
  std::vector<W> x = arbitrary;
  const double first = growth(x);
  // A random b has only about 1 / sqrt(rows) of its length along a null vector.
  const double root = std::sqrt(static_cast<double>(x.size()));
  const double error =
      std::isfinite(first) ? residual_of(rows_of(columns_), x, arbitrary) / first : 0;
  const bool is_stable = error < tuning::kStableRoundings * epsilon;
  epsilon = std::max(epsilon, error);
  singular_ = false;
  rank_ = Rank::full;
  if (first * root * epsilon < tuning::kNullSize / tuning::kUnluckyProbe) return true;

  std::vector<double> pivots = factors_->met_zero_pivot() ? std::vector{0.0} : factors_->pivots();
  std::erase_if(pivots, [](double size) { return !(size < 1); });
  pivots.push_back(1);
  std::ranges::sort(pivots);
  // Without a small pivot it is the solution that grows, as in x(i + 1) = 2 x(i), not its error.
  const double small = std::pow(epsilon, tuning::kSmallPivotPower);
  singular_ = !(first < tuning::kSingularGrowth) && pivots.front() < small;

  const auto is_gap = [&](double lower, double upper) {
    return lower < small && lower < std::pow(epsilon, tuning::kGapPower) * upper &&
           upper > tuning::kNoisePivot * epsilon;
  };
  const double reach = pivots.front() < small ? growth(x, Operation::adjoint) / first * epsilon : 0;
  if (!(reach < 1)) rank_ = Rank::blurred;
  if (!(reach < tuning::kNullSize) && std::ranges::adjacent_find(pivots, is_gap) != pivots.end()) {
    rank_ = Rank::deficient;
  }
  return is_stable;
}

/// Solves in place, and returns the root mean square of x.
template <Scalar W>
double Lu<W>::growth(std::vector<W>& b, Operation operation) const {
  if (factors_->met_zero_pivot()) return HUGE_VAL;
  factors_->solve(b.data(), operation);
  return root_mean_square(b);
}

template <Scalar W>
void Lu<W>::solve(std::span<W> b) const {
  if (factors_->met_zero_pivot()) {
    std::ranges::fill(b, W{});
    return;
  }
  for (std::size_t i = 0; i < b.size(); ++i) b[i] *= row_scales_[i];
  factors_->solve(b.data());
  for (std::size_t i = 0; i < b.size(); ++i) b[i] *= column_scales_[i];
}

template class Lu<double>;
template class Lu<std::complex<double>>;

}  // namespace treadle::detail
