#include "precond/amg/aggregates.hpp"

#include <algorithm>
#include "precond/tuning.hpp"

namespace treadle::detail {
namespace {

constexpr std::int32_t kNone = Aggregates::kNone;

/// Until the end, an aggregate goes by the number of the node that began it: its root.
class Aggregator {
 public:
  Aggregator(const Strength& strength, double threshold)
      : a_(strength.pattern),
        shares_(strength.shares.data()),
        peaks_(strength.peaks.data()),
        threshold_(threshold),
        roots_(a_.cols, kNone) {}

  /// Each node whose strong neighbours are all free, and within the run, takes them.
  void seed(std::int64_t first, std::int64_t end) {
    for (std::int64_t i = first; i < end; ++i) {
      if (roots_[i] != kNone || !can_seed(i, first, end)) continue;
      roots_[i] = static_cast<std::int32_t>(i);
      for (auto k = a_.offsets[i]; k < a_.offsets[i + 1]; ++k) {
        if (is_strong(i, k)) roots_[a_.columns[k]] = roots_[i];
      }
    }
  }

  /// Each free node joins the seeded aggregate to which it is most strongly connected.
  void attach(const Team& team) {
    Buffer<std::int32_t> grown(a_.rows);
    const auto is_seeded = [&](std::int32_t j) { return roots_[j] != kNone; };
    for_rows(a_, team, [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) {
        const std::int64_t j = roots_[i] != kNone ? i : closest(i, threshold_, is_seeded);
        grown[i] = j == kNone ? kNone : roots_[j];
      }
    });
    roots_ = std::move(grown);
  }

  /// The few that are still free follow their closest neighbour, unless they are loose. One whose
  /// strong connections all lead to other ranks stays alone.
  void gather_rest() {
    for (std::int64_t i = 0; i < a_.rows; ++i) {
      if (roots_[i] != kNone) continue;
      const bool borders = a_.length(i) > 0 && a_.columns_of(i).back() >= a_.rows;
      const std::int32_t j = closest(i, borders ? threshold_ : 0,
                                     [&](std::int32_t other) { return peaks_[other] > 0; });
      if (j == kNone && borders && peaks_[i] > 0) roots_[i] = static_cast<std::int32_t>(i);
      if (j == kNone) continue;
      if (roots_[j] == kNone) roots_[j] = j;
      roots_[i] = roots_[j];
    }
  }

  Aggregates numbered(const Team& team) && {
    Buffer<std::int32_t> numbers(a_.rows);
    std::int32_t count = 0;
    for (std::int64_t i = 0; i < a_.rows; ++i) {
      numbers[i] = count;
      count += roots_[i] == i ? 1 : 0;
    }
    for_rows(a_, team, [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) roots_[i] = roots_[i] == kNone ? kNone : numbers[roots_[i]];
    });
    return {std::move(roots_), count};
  }

 private:
  bool is_strong(std::int64_t i, std::int64_t k) const {
    const double other = peaks_[a_.columns[k]];
    return other > 0 && shares_[k] * peaks_[i] >= threshold_ * std::max(peaks_[i], other);
  }

  bool can_seed(std::int64_t i, std::int64_t first, std::int64_t end) const {
    bool any = false;
    for (auto k = a_.offsets[i]; k < a_.offsets[i + 1]; ++k) {
      if (!is_strong(i, k)) continue;
      const std::int32_t j = a_.columns[k];
      if (j < first || j >= end || roots_[j] != kNone) return false;
      any = true;
    }
    return any;
  }

  template <class Eligible>
  std::int32_t closest(std::int64_t i, double least_share, const Eligible& eligible) const {
    std::int32_t best = kNone;
    for (auto k = a_.offsets[i]; k < a_.offsets[i + 1]; ++k) {
      if (shares_[k] <= least_share || !eligible(a_.columns[k])) continue;
      least_share = shares_[k];
      best = a_.columns[k];
    }
    return best;
  }

  Pattern a_;
  const float* shares_;
  const double* peaks_;
  double threshold_;
  Buffer<std::int32_t> roots_;
};

}  // namespace

Aggregates aggregate(const Strength& strength, double threshold, const Team& team) {
  const std::int64_t nodes = strength.pattern.rows;
  Aggregator aggregator(strength, threshold);
  team.for_ranges(nodes, tuning::kNodesPerRun,
                  [&](std::int64_t first, std::int64_t end) { aggregator.seed(first, end); });
  if (nodes > tuning::kNodesPerRun) aggregator.seed(0, nodes);  // where the runs meet
  aggregator.attach(team);
  aggregator.gather_rest();
  return std::move(aggregator).numbered(team);
}

}  // namespace treadle::detail
