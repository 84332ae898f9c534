#include "output/progress_monitor.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace treadle::cli {

void ProgressMonitor::end_set_up() {
  const std::scoped_lock lock(mutex_);
  setup_seconds_ = age_.seconds();
}

void ProgressMonitor::begin_column(std::int64_t column) {
  const std::scoped_lock lock(mutex_);
  column_ = column;
  least_residual_ = 1;
}

void ProgressMonitor::show_factoring(double share) {
  const std::scoped_lock lock(mutex_);
  if (bar_.is_due()) bar_.draw(share, "factoring");
}

// The bar shows the share of the needed digits that are won, or of the allowed iterations that are
// spent if that is more.
void ProgressMonitor::update(const SolveProgress& now) {
  const std::scoped_lock lock(mutex_);
  last_ = now;
  least_residual_ = std::fmin(least_residual_, now.residual);
  if (!bar_.is_due()) return;
  const auto limit = options_.max_iterations;
  const double spent = limit ? static_cast<double>(now.iterations) / *limit : 0;
  // An accurate x takes a residual near the rounding errors.
  const double aim = options_.rtol.value_or(std::numeric_limits<double>::epsilon());
  const double share = std::fmax(std::log(least_residual_) / std::log(aim), spent);
  bar_.draw((static_cast<double>(column_) + std::fmin(share, 1)) / static_cast<double>(columns_),
            fmt::format("{}iteration {}, residual {:.1e}",
                        columns_ == 1 ? "" : fmt::format("column {}, ", column_ + 1),
                        now.iterations, now.residual));
}

SolveTimes ProgressMonitor::finish() {
  const std::scoped_lock lock(mutex_);
  bar_.erase();
  const double all = age_.seconds();
  const double setup = setup_seconds_.value_or(all);
  return {.setup = setup, .solve = all - setup};
}

Report ProgressMonitor::report_so_far() {
  const std::scoped_lock lock(mutex_);
  Report report{.reason = Reason::stopped,
                .residual = std::numeric_limits<double>::quiet_NaN(),
                .method = options_.method,
                .preconditioner = options_.preconditioner,
                .message = "interrupted in the set-up or factorisation, before any iteration"};
  if (last_) {
    report.iterations = last_->iterations;
    report.residual = last_->residual;
    report.message = fmt::format(
        "interrupted in a set-up, factorisation or long iteration, after {} and at an estimated "
        "residual of {:.2g}",
        count_text(report.iterations, "iteration"), report.residual);
  }
  return report;
}

}  // namespace treadle::cli
