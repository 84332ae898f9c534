#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

#include <treadle/solve/solver.hpp>

#include "output/console.hpp"
#include "output/results.hpp"

namespace treadle::cli {

/// Times a solve, draws its progress bar, and keeps its last progress for the watchdog thread.
class ProgressMonitor {
 public:
  ProgressMonitor(const SolverOptions& options, std::int64_t columns)
      : options_(options), columns_(columns) {}

  void end_set_up();
  void begin_column(std::int64_t column);
  void show_factoring(double share);
  void update(const SolveProgress& now);

  /// Clears the bar, for text to follow.
  SolveTimes finish();
  /// For a solve that has not returned, and so has no report of its own.
  Report report_so_far();

 private:
  SolverOptions options_;
  std::int64_t columns_;
  std::int64_t column_ = 0;
  Stopwatch age_;
  std::mutex mutex_;
  ProgressBar bar_{"Solving"};
  std::optional<double> setup_seconds_;
  std::optional<SolveProgress> last_;
  double least_residual_ = 1;
};

}  // namespace treadle::cli
