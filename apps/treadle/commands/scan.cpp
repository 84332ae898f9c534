#include <fmt/core.h>
#include <unistd.h>

#include "commands/commands.hpp"
#include "commands/operands.hpp"
#include "device.hpp"

namespace treadle::cli {

Status scan(const Arguments& arguments, Summary& summary) {
  const bool prints_totals = arguments.output.empty() && !arguments.json;
  const Stopwatch stopwatch;
  ProgressBar bar("Scanning");
  FileScanOptions options{.operation = arguments.operation,
                          .exclusive = arguments.exclusive,
                          .keys = arguments.keys,
                          .output = prints_totals ? kStandardOutput : arguments.output,
                          .read = read_options(arguments, bar)};
  if (arguments.output.empty() && isatty(STDOUT_FILENO) != 0) options.read.progress = nullptr;
  const FileScanResult result = scan_on_device(arguments.column, options);
  if (prints_totals) return Status::done;

  const std::string operation(name(arguments.operation));
  summary.line("column",
               fmt::format("{}: {}", arguments.column, count_text(result.values, "value")));
  summary.line("scan", fmt::format("{} {}, in {}", arguments.exclusive ? "exclusive" : "inclusive",
                                   operation, seconds_text(stopwatch.seconds())));
  summary.field("values", result.values);
  summary.field("op", operation);
  summary.field("exclusive", arguments.exclusive);
  summary.field("seconds", stopwatch.seconds());
  if (!arguments.keys.empty()) {
    summary.line("keys",
                 fmt::format("{}: {}", arguments.keys, count_text(result.segments, "segment")));
    summary.field("segments", result.segments);
  }
  if (result.values > 0) {
    std::visit(
        [&](auto last) {
          summary.line("last total", fmt::format("{}", last));
          summary.field("last", last);
        },
        result.last);
  }
  summary.line("totals", "written to " + arguments.output);
  return Status::done;
}

}  // namespace treadle::cli
