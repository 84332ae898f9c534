#include "precond/amg/classical.hpp"

#include <algorithm>
#include <vector>

#include "dist/algebra.hpp"
#include "dist/overlap.hpp"
#include "precond/amg/splitting.hpp"
#include "precond/amg/strength.hpp"
#include "precond/jacobi.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

/// The strong connections, each as a(i, j) / a(i, i).
template <Scalar L>
Csr<L> strong_connections(const Rows<Wide<L>>& a, const Wide<L>* inverses, const Team& team) {
  return build_rows<L>({a.rows, a.cols, a.nonzeros()}, team, [&] {
    return [&](std::int64_t i, RowWriter<L>& out) {
      double peak = 0;
      double sum = 0;
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        const double coupling = std::max(0.0, attraction(a.values[k], inverses[i]));
        peak = std::max(peak, coupling);
        sum += coupling;
      }
      if (sum < tuning::kLooseNode) return;
      const double least = tuning::kClassicalShare * peak;
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        out.add_if(attraction(a.values[k], inverses[i]) >= least, a.columns[k],
                   static_cast<L>(a.values[k] * inverses[i]));
      }
    };
  });
}

/// Writes the rows of P. A fine point i interpolates from its sources: the coarse points that it,
/// or a fine point on which it depends, depends on. The entry of such a fine point k is shared out
/// among the sources and i, in proportion to the couplings of k. Other entries join the diagonal.
template <Scalar L>
class Interpolator {
 public:
  using W = Wide<L>;

  Interpolator(const Rows<W>& a, const W* inverses, const Pattern& strong, const Splitting& points)
      : a_(a), inverses_(inverses), strong_(strong), points_(points), slots_(a.rows, kOther) {}

  void operator()(std::int64_t i, RowWriter<L>& out) {
    if (points_.is_coarse(i)) return out.add(points_.numbers[i], 1);
    terms_.assign({{}, {static_cast<std::int32_t>(i)}});
    slots_[i] = kOwn;
    find_sources(i);
    sum_terms(i);
    for (std::size_t slot = kOwn; slot < terms_.size(); ++slot) slots_[terms_[slot].point] = kOther;
    write(out);
  }

 private:
  struct Term {
    std::int32_t point = 0;
    W sum{};
  };
  static constexpr std::int32_t kOther = 0;
  static constexpr std::int32_t kOwn = 1;
  static constexpr std::int32_t kFirstSource = 2;

  void find_sources(std::int64_t i) {
    const auto take = [&](std::int32_t j) {
      if (!points_.is_coarse(j) || slots_[j] != kOther) return;
      slots_[j] = static_cast<std::int32_t>(terms_.size());
      terms_.push_back({j});
    };
    for (const std::int32_t k : strong_.columns_of(i)) {
      take(k);
      if (!points_.is_coarse(k)) std::ranges::for_each(strong_.columns_of(k), take);
    }
  }

  void sum_terms(std::int64_t i) {
    auto strong = strong_.columns_of(i);
    for (auto at = a_.offsets[i]; at < a_.offsets[i + 1]; ++at) {
      const std::int32_t k = a_.columns[at];
      const bool is_strong = !strong.empty() && strong.front() == k;
      strong = strong.subspan(is_strong ? 1 : 0);
      if (is_strong && !points_.is_coarse(k) && share_out(k, a_.values[at])) continue;
      terms_[std::max(slots_[k], kOwn)].sum += a_.values[at];
    }
  }

  bool share_out(std::int32_t k, W entry) {
    if (std::ssize(shares_) < a_.length(k)) shares_.resize(a_.length(k));
    std::size_t count = 0;
    for (auto at = a_.offsets[k]; at < a_.offsets[k + 1]; ++at) {
      shares_[count] = {slots_[a_.columns[at]], attraction(a_.values[at], inverses_[k])};
      count += static_cast<int>(shares_[count].first != kOther) &
               static_cast<int>(shares_[count].second > 0);
    }
    const std::span shares(shares_.data(), count);
    double whole = 0;
    for (const auto& [slot, share] : shares) whole += share;
    if (whole == 0) return false;
    entry /= whole;
    for (const auto& [slot, share] : shares) terms_[slot].sum += entry * share;
    return true;
  }

  /// The weights that are kept are scaled to the sum of all, so that constants stay exact.
  void write(RowWriter<L>& out) {
    std::span<Term> sources = std::span(terms_).subspan(kFirstSource);
    const auto total = [&] {
      W sum{};
      for (const Term& term : sources) sum += term.sum;
      return sum;
    };
    W factor = -inverse_or_zero(terms_[kOwn].sum);
    if (sources.size() > tuning::kMostWeights) {
      factor *= total();
      for (auto next = sources.begin(); next < sources.begin() + tuning::kMostWeights; ++next) {
        std::iter_swap(
            next, std::ranges::max_element(next, sources.end(), {},
                                           [](const Term& term) { return max_norm(term.sum); }));
      }
      sources = sources.first(tuning::kMostWeights);
      factor *= inverse_or_zero(total());
    }
    std::ranges::sort(sources, {}, &Term::point);
    for (const Term& term : sources)
      out.add(points_.numbers[term.point], static_cast<L>(factor * term.sum));
  }

  const Rows<W>& a_;
  const W* inverses_;  // of the diagonal
  Pattern strong_;
  const Splitting& points_;
  Buffer<std::int32_t> slots_;  // of each point in `terms_`
  std::vector<Term> terms_;
  std::vector<std::pair<std::int32_t, double>> shares_;
};

}  // namespace

template <Scalar L>
DistCsr<L> classical_prolongator(const DistCsr<Wide<L>>& matrix, const Team& team) {
  // A row of P reads those of its neighbours, and interpolates from theirs.
  const DistCsr<Wide<L>> overlapped = with_overlap(matrix, team);
  const Rows<Wide<L>>& a = overlapped.local;
  const Buffer<Wide<L>> inverses = inverse_diagonal(a, team);
  const Csr<Single<L>> strong = strong_connections<Single<L>>(a, inverses.data(), team);
  const Splitting points = split_points(matrix.local, overlapped.column_map, rows_of(strong),
                                        rows_of(transpose(rows_of(strong), team)), team);
  const std::int64_t rows = matrix.local.rows;
  const std::int64_t most_entries = rows * static_cast<std::int64_t>(tuning::kMostWeights);
  Csr<L> p = build_rows<L>({rows, points.coarse.size(), most_entries}, team, [&] {
    return Interpolator<L>(a, inverses.data(), rows_of(strong), points);
  });
  return pruned(std::move(p), matrix.row_map, points.coarse);
}

TREADLE_INSTANTIATE_FUNCTION(classical_prolongator);

}  // namespace treadle::detail
