#include "sparse/ordering/level_schedule.hpp"

#include <algorithm>
#include <numeric>

#include "sparse/formats/cycles.hpp"

namespace treadle::detail {
namespace {

using Run = LevelSchedule::Run;

// A row of a sweep usually waits for the one before it.
constexpr double kCyclesPerSweptRow = 12;
// A run that does not follow the last one starts with cache misses.
constexpr double kCyclesPerRun = 250;
constexpr double kCyclesPerMeeting = 6000;
// The costs are rough, so threads must promise at most this share of the serial time.
constexpr double kWorthwhileShare = 0.8;
// Long runs suit grids and random numberings; short ones find more levels in a mesh.
constexpr std::array kLeastRunLengths{64, 16};

double cycles_of(const Pattern& a, Run run) {
  return cycles::kCsrEntry * static_cast<double>(a.offsets[run.end] - a.offsets[run.first]) +
         kCyclesPerSweptRow * (run.end - run.first);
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

struct Timetable {
  std::vector<Run> runs;
  std::vector<LevelSchedule::Stage> stages;
  double cycles = 0;
};

Timetable merge_thin(const Pattern& a, const std::vector<std::vector<Run>>& levels, int threads) {
  Timetable table;
  for (const std::vector<Run>& level : levels) {
    double alone = 0;
    double longest = 0;
    for (const Run run : level) {
      alone += cycles_of(a, run) + kCyclesPerRun;
      longest = std::max(longest, cycles_of(a, run));
    }
    const double together = std::max(longest, alone / threads) + kCyclesPerMeeting;
    const bool shared = together < alone;
    table.cycles += std::min(alone, together);
    table.runs.insert(table.runs.end(), level.begin(), level.end());
    if (!shared && !table.stages.empty() && !table.stages.back().shared) table.stages.pop_back();
    table.stages.push_back({std::ssize(table.runs), shared});
  }
  return table;
}

}  // namespace

LevelSchedule::LevelSchedule(const Pattern& triangle, Sweep sweep, const Team& team)
    : team_(team.one_a_processor()) {
  const Run all{0, static_cast<std::int32_t>(triangle.rows)};
  Timetable best{{all}, {{1, false}}, kWorthwhileShare * cycles_of(triangle, all)};
  for (const int length : kLeastRunLengths) {
    if (team_.size() == 1) break;
    const auto levels = levels_of(triangle, cut_runs(triangle, sweep, length));
    Timetable table = merge_thin(triangle, levels, team_.size());
    if (table.cycles < best.cycles) best = std::move(table);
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
