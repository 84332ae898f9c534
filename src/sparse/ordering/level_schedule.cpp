#include "sparse/ordering/level_schedule.hpp"

#include <algorithm>

#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

using Run = LevelSchedule::Run;

double cycles_of(const Pattern& a, Run run) {
  return tuning::kCsrEntryCycles * static_cast<double>(a.offsets[run.end] - a.offsets[run.first]) +
         tuning::kSweepRowCycles * (run.end - run.first);
}

/// In the order of the sweep. A run ends only where two neighbouring rows are independent, as at
/// the end of a grid line; elsewhere the next run would have to wait for it anyway.
std::vector<Run> cut_runs(const Pattern& a, Sweep sweep, int least_length) {
  const auto chained = [&](std::int32_t i) {  // rows i - 1 and i
    const auto needs = a.columns_of(sweep == Sweep::down ? i : i - 1);
    return !needs.empty() && (sweep == Sweep::down ? needs.back() == i - 1 : needs.front() == i);
  };
  std::vector<Run> runs;
  for (std::int32_t first = 0; first < a.rows; first = runs.back().end) {
    auto end = static_cast<std::int32_t>(std::min(a.rows, std::int64_t{first} + least_length));
    while (end < a.rows && chained(end)) ++end;
    runs.push_back({first, end});
  }
  if (sweep == Sweep::up) std::ranges::reverse(runs);
  return runs;
}

std::vector<std::vector<Run>> levels_of(const Pattern& a, const std::vector<Run>& runs) {
  std::vector<std::vector<Run>> levels;
  std::vector<std::int32_t> ready_at(a.rows);  // the level after a row's own
  for (const Run run : runs) {
    std::int32_t level = 0;
    for (auto k = a.offsets[run.first]; k < a.offsets[run.end]; ++k) {
      level = std::max(level, ready_at[a.columns[k]]);
    }
    std::fill(ready_at.begin() + run.first, ready_at.begin() + run.end, level + 1);
    if (level == std::ssize(levels)) levels.emplace_back();
    levels[level].push_back(run);
  }
  return levels;
}

struct Schedule {
  std::vector<Run> runs;
  std::vector<LevelSchedule::Stage> stages;
  double cycles = 0;
};

Schedule merge_narrow_levels(const Pattern& a, const std::vector<std::vector<Run>>& levels,
                             int threads) {
  Schedule schedule;
  for (const std::vector<Run>& level : levels) {
    double serial = 0;
    double longest = 0;
    for (const Run run : level) {
      serial += cycles_of(a, run) + tuning::kSweepRunCycles;
      longest = std::max(longest, cycles_of(a, run));
    }
    const double parallel = std::max(longest, serial / threads) + tuning::kLevelBarrierCycles;
    const bool shared = parallel < serial;
    schedule.cycles += std::min(serial, parallel);
    schedule.runs.insert(schedule.runs.end(), level.begin(), level.end());
    if (!shared && !schedule.stages.empty() && !schedule.stages.back().shared)
      schedule.stages.pop_back();
    schedule.stages.push_back({std::ssize(schedule.runs), shared});
  }
  return schedule;
}

}  // namespace

LevelSchedule::LevelSchedule(const Pattern& triangle, Sweep sweep, const Team& team)
    : team_(team.one_a_processor()) {
  const Run all{0, static_cast<std::int32_t>(triangle.rows)};
  Schedule best{{all}, {{1, false}}, tuning::kMaxLevelScheduleCost * cycles_of(triangle, all)};
  for (const int length : tuning::kSweepRunLengths) {
    if (team_.size() == 1) break;
    const auto levels = levels_of(triangle, cut_runs(triangle, sweep, length));
    Schedule schedule = merge_narrow_levels(triangle, levels, team_.size());
    if (schedule.cycles < best.cycles) best = std::move(schedule);
  }
  runs_ = std::move(best.runs);
  stages_ = std::move(best.stages);
}

void LevelSchedule::run(const std::function<void(std::int64_t, std::int64_t)>& work) const {
  const Run* next = runs_.data();
  for (const Stage& stage : stages_) {
    const std::int64_t count = runs_.data() + stage.end - next;
    const std::int64_t parts = stage.shared ? team_.size() : 1;
    team_.for_each(parts, [&](std::int64_t part) {
      for (auto r = count * part / parts; r < count * (part + 1) / parts; ++r) {
        work(next[r].first, next[r].end);
      }
    });
    next += count;
  }
}

}  // namespace treadle::detail
