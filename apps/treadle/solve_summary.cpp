#include "solve_summary.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace treadle::cli {
namespace {

std::string method_text(Method method, Preconditioner preconditioner) {
  if (preconditioner == Preconditioner::none || preconditioner == Preconditioner::automatic) {
    return std::string(name(method));
  }
  return fmt::format("{} with {}", name(method), name(preconditioner));
}

std::string ending_text(Reason reason, std::int64_t iterations) {
  return fmt::format("{} after {}", name(reason), count_text(iterations, "iteration"));
}

Summary::Record record_of(const Choice& choice) {
  return {{"method", std::string(name(choice.method))},
          {"preconditioner", std::string(name(choice.preconditioner))},
          {"skipped", choice.skipped},
          {"reason", std::string(name(choice.reason))},
          {"iterations", choice.iterations},
          {"residual", choice.residual},
          {"why", choice.why},
          {"detail", choice.detail}};
}

void add_choices(const Report& report, Summary& summary) {
  std::string_view label = "findings";
  for (const std::string& finding : report.findings) {
    summary.paragraph(std::exchange(label, ""), "- ", finding);
  }
  std::vector<Summary::Record> records;
  for (const Choice& choice : report.choices) {
    records.push_back(record_of(choice));
    const bool fell_short = !choice.skipped && choice.reason != Reason::converged;
    summary.paragraph(
        report.choices.size() == 1 ? "method" : fmt::format("step {}", records.size()), "",
        step_text(choice) + (fell_short ? fmt::format(", residual {:.2g}", choice.residual) : ""));
    summary.paragraph("", "  why:    ", choice.why);
    summary.paragraph("", "  detail: ", choice.detail);
  }
  if (records.empty()) summary.line("method", method_text(report.method, report.preconditioner));
  summary.field("findings", report.findings);
  summary.field("choices", std::move(records));
}

void add_residuals(const Report& report, Summary& summary) {
  summary.line("residual", std::isnan(report.residual)
                               ? "not known"
                               : fmt::format("|b - A x| / |b| = {:.2g}", report.residual));
  summary.field("residual", report.residual);
  if (const auto normal = report.normal_residual) {
    summary.line("", "least squares, in the normal equations:");
    summary.line("", fmt::format("|A' (b - A x)| / |A' b| = {:.2g}", *normal));
    summary.field("normal_residual", *normal);
  }
  if (const auto error = report.backward_error) {
    summary.line("", fmt::format("backward error {:.2g}", *error));
    summary.field("backward_error", *error);
  }
  if (const auto error = report.error_estimate) {
    summary.line("error", fmt::format("estimated at {:.0e} of the largest value in x", *error));
    summary.field("error_estimate", *error);
  }
}

}  // namespace

std::string step_text(const Choice& choice) {
  return fmt::format("{}: {}", method_text(choice.method, choice.preconditioner),
                     choice.skipped ? fmt::format("skipped, {}", name(choice.reason))
                                    : ending_text(choice.reason, choice.iterations));
}

std::string result_text(const Report& report) {
  return (report.converged ? "" : "not solved: ") + ending_text(report.reason, report.iterations);
}

void add_report(const Report& report, const SolveTimes& times, Summary& summary) {
  summary.field("converged", report.converged);
  summary.field("reason", std::string(name(report.reason)));
  summary.field("message", report.message);
  summary.field("method", std::string(name(report.method)));
  summary.field("preconditioner", std::string(name(report.preconditioner)));
  summary.field("iterations", report.iterations);
  add_choices(report, summary);
  summary.line("result", result_text(report));
  add_residuals(report, summary);
  summary.line("time", fmt::format("{} to set up, {} to solve", seconds_text(times.setup),
                                   seconds_text(times.solve)));
  summary.field("setup_seconds", times.setup);
  summary.field("solve_seconds", times.solve);
}

}  // namespace treadle::cli
