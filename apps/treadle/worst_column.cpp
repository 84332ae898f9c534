#include "worst_column.hpp"

#include <cmath>
#include <tuple>
#include <utility>

namespace treadle::cli {
namespace {

auto badness_of(const Report& report) {
  const double residual = report.normal_residual.value_or(report.residual);
  return std::tuple(report.reason == Reason::stopped, !report.converged, std::isnan(residual),
                    report.error_estimate.value_or(0), residual);
}

}  // namespace

void WorstColumn::include(std::int64_t next_column, Report next) {
  if (next.converged) ++solved;
  if (next_column == 0 || badness_of(next) > badness_of(report)) {
    report = std::move(next);
    column = next_column;
  }
}

}  // namespace treadle::cli
