#include "direct/decomposition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/failures.hpp"
#include "core/os/memory.hpp"
#include "direct/not_definite.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::detail {

template <Scalar W>
Decomposition<W>::Decomposition(const Rows<W>& a, DecompositionOptions options)
    : options_(std::move(options)),
      offsets_(copy_of<std::int64_t>(std::span(a.offsets, a.rows + 1),
                                     team_for_passes(a, options_.team))),
      columns_(copy_of<std::int32_t>(std::span(a.columns, a.nonzeros()),
                                     team_for_passes(a, options_.team))),
      blueprint_(options_.blueprint),
      pivoting_{.remedy = options_.remedy, .limits_fill = true} {
  blueprint_.budget = options_.limits.budget;
  blueprint_.may_be_definite =
      symmetry() == Symmetry::hermitian && !find_unfit_diagonal(a, options_.sign);
  if (blueprint_.structure == Structure::any_pivots) {
    pivoting_ = {.threshold = tuning::kAnyPivotThreshold};
  } else if (blueprint_.symmetry == Symmetry::none) {
    scale(a);
    if (needs_matching(scaling_.of(a), team_for_passes(a, options_.team)))
      matching_ = heaviest_matching(a);
  }
  analyse(a);
  // A factor that only just does not fit may under the other ordering.
  const double bytes = cost().bytes;
  const double room = room_for(bytes, options_.limits.max_memory);
  if (blueprint_.ordering != CholeskyOrdering::automatic ||
      cost().cycles > options_.limits.budget || bytes <= room ||
      bytes > tuning::kMostOrderingGain * room) {
    return;
  }
  blueprint_.ordering = CholeskyOrdering::least_fill;
  analyse(a);
}

template <Scalar W>
Decomposition<W>::Decomposition(const Rows<W>& a, const Decomposition& like, Structure structure)
    : options_(like.options_),
      blueprint_(like.blueprint_),
      matching_(like.matching_),
      pivoting_(like.pivoting_),
      factors_(like.factors_->sibling()) {
  keep_wide();
  if (auto& limit = options_.limits.max_memory) {
    limit = std::max<std::int64_t>(0, *limit - std::llround(like.foreseen_bytes_ + like.growth_));
  }
  blueprint_.structure = std::max(blueprint_.structure, structure);
  if (!factors_) analyse(a);
}

template <Scalar W>
void Decomposition<W>::analyse(const Rows<W>& a) {
  factors_.reset();
  admitted_.reset();
  factors_ = make_factors(a, blueprint_, matching_ ? &*matching_ : nullptr, options_.team);
  choose_precision();
}

// Single precision saves part of the factorisation, and costs a check and more steps in each solve.
template <Scalar W>
void Decomposition<W>::choose_precision() {
  precision_ = options_.precision.value_or(Precision::wide);
  if (options_.precision) return;
  const FactorCost wide = cost_as(Precision::wide);
  if (wide.operations < tuning::kLeastSingleOperations) return;
  const FactorCost single = cost_as(Precision::single);
  const double room = room_for(wide.bytes, options_.limits.max_memory);
  only_single_fits_ = wide.bytes > room && single.bytes < wide.bytes;
  if (only_single_fits_ || single.cycles < wide.cycles) precision_ = Precision::single;
}

template <Scalar W>
FactorCost Decomposition<W>::cost_as(Precision precision) const {
  if (!factors_) throw Error("the last update was not finished");
  FactorCost cost = factors_->foreseen(precision, Team(1));
  const Limits& limits = options_.limits;
  const double entries = cost.entries / sides_of(symmetry());
  const double solve = tuning::kSolveCycles.of(entries, static_cast<double>(offsets_.size())) +
                       2 * limits.product_cycles;
  cost.cycles += solve * (precision == Precision::wide
                              ? limits.solves
                              : tuning::kSingleSolve * limits.solves + tuning::kSingleCheck);
  return cost;
}

template <Scalar W>
bool Decomposition<W>::has_pattern_of(const Pattern& a) const {
  return a.cols == a.rows && std::ranges::equal(std::span(a.offsets, a.rows + 1), offsets_) &&
         std::ranges::equal(std::span(a.columns, a.nonzeros()), columns_);
}

template <Scalar W>
void Decomposition<W>::scale(const Rows<W>& a) {
  scaling_ = equilibrate(a, symmetry(), matching_ ? &*matching_ : nullptr,
                         team_for_passes(a, options_.team));
  if (symmetry() != Symmetry::definite || options_.sign > 0) return;
  for (double& scale : scaling_.rows) scale = -scale;
}

template <Scalar W>
void Decomposition<W>::factor(const Rows<W>& a) {
  rank_ = {};
  if (a.rows == 0) return;
  if (!factors_) analyse(a);
  if (precision_ == Precision::single && options_.precision == Precision::wide) widen();
  // A matching that came with older values may be replaced once.
  is_matched_ = matching_ && !admitted_;
  keeps_column_scales_ = admitted_ && symmetry() == Symmetry::none && precision_ == Precision::wide;
  try {
    while (!attempt(a)) keeps_column_scales_ = false;
  } catch (...) {
    if (factors_ && growth_ != 0) give_back_growth();
    throw;
  }
}

template <Scalar W>
void Decomposition<W>::factor_accurately(const Rows<W>& a) {
  factor(a);
  if (is_accurate(a)) return;
  pivoting_.threshold = std::max(pivoting_.threshold, tuning::kAnyPivotThreshold);
  pivoting_.heeded_size = 1;
  blueprint_.structure = std::max(blueprint_.structure, Structure::supernodal);
  give_back_growth();
  factor(a);
}

/// Factors that cannot share their analysis lose that too.
template <Scalar W>
void Decomposition<W>::give_back_growth() {
  admitted_.reset();
  growth_ = 0;
  factors_ = factors_->sibling();
}

/// After false, the next way has been prepared.
template <Scalar W>
bool Decomposition<W>::attempt(const Rows<W>& a) try {
  compute(a);
  return accept(a);
} catch (const BadPivot& bad) {
  if (is_mixed()) {
    widen();
  } else if (options_.blueprint.symmetry != symmetry()) {
    blueprint_.symmetry = options_.blueprint.symmetry;
    blueprint_.may_be_definite = false;
    analyse(a);
  } else {
    refuse(a, bad.row, bad.pivot);
  }
  return false;
} catch (const TooMuchFill&) {
  if (pivoting_.least > 0) {
    widen();
    return false;
  }
  if (std::exchange(is_matched_, true)) {
    pivoting_.limits_fill = false;
    blueprint_.structure = std::max(blueprint_.structure, Structure::supernodal);
  } else {
    matching_ = heaviest_matching(a);
  }
  analyse(a);
  return false;
} catch (const Declined&) {
  // Whether the factors fit must not depend on the number of threads.
  if (!admitted_ || admitted_->size() == 1) throw;
  is_short_of_room_ = true;
  give_back_growth();
  if (!factors_) analyse(a);
  return false;
}

template <Scalar W>
void Decomposition<W>::compute(const Rows<W>& a) {
  if (!admitted_) {
    check_affordable(cost(), options_.limits);
    foreseen_bytes_ = factors_->foreseen(precision_, options_.team).bytes;
    // Threads have work space of their own.
    const bool fits = !is_short_of_room_ &&
                      foreseen_bytes_ <= room_for(foreseen_bytes_, options_.limits.max_memory);
    if (!fits) foreseen_bytes_ = cost().bytes;
    admitted_ = fits ? options_.team : Team(1);
    growth_ = checked_growth_ = 0;
  }
  keeps_column_scales_ ? rescale_rows(a, scaling_, team_for_passes(a, options_.team)) : scale(a);
  const bool is_on_trial = is_mixed() && !only_single_fits_;
  pivoting_.least = is_on_trial ? tuning::kLeastSinglePivot : 0;
  factors_->compute(scaling_.of(a), {admitted_.value_or(Team(1)), precision_, pivoting_,
                                     [this](double bytes) { grow(bytes); }, options_.on_progress});
}

template <Scalar W>
void Decomposition<W>::grow(double bytes) {
  const double all = growth_ += bytes;
  if (bytes <= 0 || all <= checked_growth_) return;
  const auto& limit = options_.limits.max_memory;
  // Without a limit the system is asked, which is slow, and so for some more than is needed.
  const double wanted = limit ? foreseen_bytes_ + all : 1.25 * all;
  if (wanted <= room_for(wanted, limit)) {
    checked_growth_ = limit ? all : wanted;
    return;
  }
  throw Declined(
      Declined::Cause::size,
      fmt::format(
          "the factor does not fit: pivoting makes it outgrow the {:.2f} MB that were foreseen",
          cost().bytes / 1e6));
}

template <Scalar W>
void Decomposition<W>::widen() {
  keep_wide();
  precision_ = Precision::wide;
  admitted_.reset();
  if (AnyFactors<W> fresh = factors_->sibling()) factors_ = std::move(fresh);
}

template <Scalar W>
bool Decomposition<W>::accept(const Rows<W>& a) {
  if (is_mixed()) {
    if (probe(a).converges(only_single_fits_ ? tuning::kSlowestRate : tuning::kSingleRate))
      return true;
    widen();
    return false;
  }
  if (symmetry() == Symmetry::definite) {
    if (options_.remedy == IfNegligible::restore) return true;
    const Pivot<W>* const pivot = probe(a).false_pivot(options_.epsilon);
    if (pivot) throw BadPivot(pivot->row, std::real(pivot->value));
    return true;
  }
  rank_ = probe(a).judge_rank(options_.epsilon);
  if (keeps_column_scales_) return rank_.is_regular() && rank_.is_stable;
  if (!rank_.is_stable && a.rows <= tuning::kMostRowsToFill &&
      pivoting_.threshold < tuning::kStrictThreshold) {
    pivoting_.threshold = symmetry() == Symmetry::none ? 1 : tuning::kStrictThreshold;
    pivoting_.limits_fill = false;
    return false;
  }
  if (rank_.is_regular() || std::exchange(is_matched_, true) || !take_matching_if_it_helps(a))
    return true;
  analyse(a);
  return false;
}

/// Largest entries mislead where columns come in very different units, and then make a regular
/// matrix look singular. The heaviest matching then has small entries.
template <Scalar W>
bool Decomposition<W>::take_matching_if_it_helps(const Rows<W>& a) {
  Matching found = heaviest_matching(a);
  const ScaledRows<W> scaled = scaling_.of(a);
  for (std::int64_t i = 0; i < a.rows; ++i) {
    const W* const entry = find_entry(a, i, found.columns[i]);
    if (!entry || *entry == W{} ||
        max_norm(scaled.scaled(i, entry - a.values)) >= tuning::kFairPivot)
      continue;
    matching_ = std::move(found);
    return true;
  }
  return false;
}

template <Scalar W>
void Decomposition<W>::refuse(const Rows<W>& a, int row, double pivot) const {
  check_diagonal(a, options_.sign);
  refuse_pivot("pivot", row, pivot / scaling_.rows[row] / scaling_.columns[row], options_.sign);
}

// A = inv(R) L D U inv(C). For one sweep, R and C take in the roots of D.
template <Scalar W>
template <Scalar T>
void Decomposition<W>::solve(const T* b, T* x, std::int64_t vectors, Operation operation,
                             Sweeps sweeps) const {
  const std::int64_t rows = scaling_.rows.size();
  const Buffer<double>* before = &scaling_.rows;
  const Buffer<double>* after = &scaling_.columns;
  if (operation != Operation::plain) std::swap(before, after);
  Buffer<double> roots(sweeps == Sweeps::both ? 0 : rows);
  if (sweeps != Sweeps::both) {
    for (const Pivot<W>& pivot : factors_->pivots())
      roots[pivot.row] = std::pow(std::real(pivot.value), sweeps == Sweeps::forward ? 0.5 : -0.5);
    (sweeps == Sweeps::forward ? after : before) = &roots;
  }
  const auto turned = [=](W value) {
    return operation == Operation::adjoint ? conjugate(value) : value;
  };
  for (std::int64_t done = 0; rows > 0 && done < vectors; done += tuning::kRhsBatch) {
    const auto count = static_cast<int>(std::min<std::int64_t>(tuning::kRhsBatch, vectors - done));
    auto held = work_space_.borrow(count * rows);
    const Block<W> y{held.data(), count, static_cast<int>(rows), count};
    const auto for_values = [&](const auto& visit) {
      options_.team.sized_for(2 * count * rows)
          .for_ranges(rows, tuning::kRhsScaleGrain, [&](std::int64_t begin, std::int64_t end) {
            for (int v = 0; v < count; ++v) {
              for (std::int64_t i = begin; i < end; ++i) visit(y(v, i), i, (done + v) * rows + i);
            }
          });
    };
    for_values([&](W& own, auto i, auto at) { own = turned(W(b[at])) * (*before)[i]; });
    factors_->solve(y, operation == Operation::plain ? Trans::none : Trans::transpose, sweeps,
                    options_.team);
    for_values([&](W own, auto i, auto at) { x[at] = T(turned(own) * (*after)[i]); });
  }
}

template <Scalar W>
std::optional<std::int64_t> Decomposition<W>::singular_row() const {
  if (rank_.is_regular()) return std::nullopt;
  return rank_.row;
}

template <Scalar W>
Inertia Decomposition<W>::inertia() const {
  Inertia counts;
  const int sign = symmetry() == Symmetry::definite ? options_.sign : 1;
  for (std::size_t k = 0; k < factors_->pivots().size(); ++k) {
    if (!rank_.is_regular() && rank_.is_zero[k]) {
      ++counts.zero;
    } else {
      ++(sign * std::real(factors_->pivots()[k].value) > 0 ? counts.positive : counts.negative);
    }
  }
  return counts;
}

template <Scalar W>
LogDeterminant<W> Decomposition<W>::log_determinant() const {
  if (!rank_.is_regular()) return {0, -HUGE_VAL};
  const std::span<const Pivot<W>> pivots = factors_->pivots();
  LogDeterminant<W> found;
  double exponent = 0;  // of two; it is summed apart, and so exactly
  std::vector<int> columns(pivots.size());
  for (const auto& [value, row, column] : pivots) {
    const double size = std::abs(value);
    found.sign *= scaling_.rows[row] > 0 ? value / size : -value / size;
    found.log_abs += std::log(size);
    exponent += std::ilogb(scaling_.rows[row]) + std::ilogb(scaling_.columns[column]);
    columns[row] = column;
  }
  for (int i = 0; i < std::ssize(columns); ++i) {
    for (; columns[i] != i; found.sign = -found.sign) std::swap(columns[i], columns[columns[i]]);
  }
  return {found.sign / std::abs(found.sign), found.log_abs - exponent * std::numbers::ln2};
}

template <Scalar W>
bool Decomposition<W>::invert_diagonal(W* diagonal) const {
  if (scaling_.rows.empty()) return true;
  if (!factors_->invert_diagonal(diagonal, options_.team)) return false;
  for (std::int64_t i = 0; i < scaling_.rows.size(); ++i)
    diagonal[i] = diagonal[i] * scaling_.rows[i] * scaling_.columns[i];
  return true;
}

TREADLE_INSTANTIATE_WIDE_CLASS(Decomposition);
#define TREADLE_INSTANTIATE(T) \
  template void Decomposition<Wide<T>>::solve(const T*, T*, std::int64_t, Operation, Sweeps) const;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
