#include "precond/amg/splitting.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "precond/amg/strength.hpp"
#include "precond/tuning.hpp"

namespace treadle::detail {
namespace {

/// Splits one run of points, and sees no other. Again and again, the point that would serve the
/// most others becomes coarse, and those become fine.
class RunSplitter {
 public:
  RunSplitter(const Pattern& depends, const Pattern& influences, std::int64_t first,
              std::int64_t end)
      : depends_(depends), influences_(influences), first_(first), measures_(end - first) {
    for (std::int64_t i = end; i-- > first;) set_measure(i, influences.length(i));
  }

  void run(std::int32_t* numbers) {
    while (top_ >= 0) {
      if (buckets_[top_].empty()) {
        --top_;
        continue;
      }
      const std::int32_t i = buckets_[top_].back();
      buckets_[top_].pop_back();
      if (measure(i) != top_) continue;  // it has moved, or been decided
      measure(i) = kDecided;
      if (depends_.length(i) == 0) continue;
      numbers[i] = 0;
      for (const std::int32_t j : influences_.columns_of(i)) make_fine(j);
      for (const std::int32_t j : depends_.columns_of(i)) change_measure(j, -1);
    }
  }

 private:
  static constexpr std::int8_t kDecided = -1;
  static constexpr int kBuckets = 64;

  std::int8_t& measure(std::int64_t i) { return measures_[i - first_]; }
  bool is_open(std::int64_t i) {
    return static_cast<std::size_t>(i - first_) < measures_.size() && measure(i) != kDecided;
  }

  void set_measure(std::int64_t i, std::int64_t value) {
    const auto bucket = static_cast<int>(std::clamp<std::int64_t>(value, 0, kBuckets - 1));
    measure(i) = static_cast<std::int8_t>(bucket);
    buckets_[bucket].push_back(static_cast<std::int32_t>(i));
    top_ = std::max(top_, bucket);
  }

  void change_measure(std::int64_t i, int by) {
    if (is_open(i)) set_measure(i, measure(i) + by);
  }

  void make_fine(std::int64_t i) {
    if (!is_open(i)) return;
    measure(i) = kDecided;
    for (const std::int32_t j : depends_.columns_of(i)) change_measure(j, 1);
  }

  Pattern depends_;
  Pattern influences_;
  std::int64_t first_;
  std::vector<std::int8_t> measures_;
  std::array<std::vector<std::int32_t>, kBuckets> buckets_;  // by measure, with stale entries
  int top_ = -1;
};

}  // namespace

Splitting split_points(const Pattern& a, const IndexMap& points, const Pattern& depends,
                       const Pattern& influences, const Team& team) {
  Splitting splitting{Buffer<std::int32_t>(points.size(), Splitting::kFine), IndexMap()};
  team.for_ranges(a.rows, tuning::kPointsPerRun, [&](std::int64_t first, std::int64_t end) {
    RunSplitter(depends, influences, first, end).run(splitting.numbers.data());
  });
  const std::int64_t hub = hub_length(a);
  std::vector<std::int32_t> kept;
  for (std::int32_t i = 0; i < a.rows; ++i) {
    if (!splitting.is_coarse(i) && a.length(i) <= hub) continue;
    splitting.numbers[i] = static_cast<std::int32_t>(kept.size());
    kept.push_back(i);
  }
  splitting.coarse =
      points.subset(kept, [&](std::int64_t i, std::int32_t to) { splitting.numbers[i] = to; });
  return splitting;
}

}  // namespace treadle::detail
