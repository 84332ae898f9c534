// Level scheduling of a sparse triangular solve: the rows of a level are independent.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

enum class Sweep : std::uint8_t {
  down,  ///< a row needs rows above it: a strictly lower triangle
  up,
};

/// Levels are made of runs of consecutive rows, which keep the locality of the serial loop. Levels
/// too narrow for threads are merged, and a schedule that would gain little is the serial loop.
class LevelSchedule {
 public:
  /// The columns of each row of `triangle` are the rows that it needs.
  LevelSchedule(const Pattern& triangle, Sweep sweep, const Team& team);

  /// Calls `work(first, end)` for runs that cover the rows, each after those that it needs. `work`
  /// must take its rows in the order of the sweep; the schedule then changes no bit of the result.
  void run(const std::function<void(std::int64_t first, std::int64_t end)>& work) const;

  /// The number of barriers.
  std::int64_t stages() const { return std::ssize(stages_); }

  struct Run {
    std::int32_t first;
    std::int32_t end;
  };
  struct Stage {
    std::int64_t end;  ///< among the runs
    bool shared;       ///< one level for all threads, or narrow levels for the calling one
  };

 private:
  Team team_;
  std::vector<Run> runs_;
  std::vector<Stage> stages_;
};

}  // namespace treadle::detail
