#include "petsc/view.hpp"

#include <fmt/core.h>

namespace treadle::petsc {
namespace {

std::string application(const Options& options) {
  if (options.precondition_only == PETSC_TRUE) return "the preconditioner, once";
  if (options.rtol == 0 && options.atol == 0) return "a solve, until x is accurate";
  return fmt::format("a solve, to rtol {:g} or atol {:g}", options.rtol, options.atol);
}

void add_report(const Report& report, std::vector<std::string>& lines) {
  lines.push_back(fmt::format("last solve: {}, {} iterations, relative residual {:.2e}",
                              name(report.reason), report.iterations, report.residual));
  for (const std::string& finding : report.findings) lines.push_back("  " + finding);
  for (const Choice& choice : report.choices) {
    lines.push_back(fmt::format(
        "  {} {} with {}: {}, {} iterations", choice.skipped ? "skipped" : "ran",
        name(choice.method), name(choice.preconditioner), name(choice.reason), choice.iterations));
    for (const std::string& text : {choice.why, choice.detail}) {
      if (!text.empty()) lines.push_back("    " + text);
    }
  }
  if (report.converged) lines.push_back("  " + report.message);
}

}  // namespace

std::vector<std::string> describe(const Options& options, const History& history) {
  std::vector<std::string> lines{
      "applies " + application(options),
      fmt::format("method: {}, preconditioner: {}", name(options.method),
                  name(options.preconditioner)),
      fmt::format("set-ups: {}, updates of the values: {}", history.setups, history.updates)};
  if (history.block_size > 0) lines.push_back(fmt::format("block size: {}", history.block_size));
  if (history.near_null_vectors > 0)
    lines.push_back(fmt::format("near-null vectors: {}", history.near_null_vectors));
  if (history.uses_coordinates) lines.emplace_back("near-null vectors: from the coordinates");
  if (history.last_solve) add_report(*history.last_solve, lines);
  if (history.last_failure) lines.push_back("failed: " + history.last_failure.message);
  return lines;
}

}  // namespace treadle::petsc
