#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include <treadle/core/error.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "device.hpp"
#include "files.hpp"
#include "io/columns/column_reader.hpp"
#include "io/columns/column_writer.hpp"
#include "io/columns/key_reader.hpp"

namespace treadle::cli {
namespace {

using detail::Numbers;

struct Tally {
  std::int64_t values = 0;
  std::int64_t segments = 0;
  std::variant<std::int64_t, double> last;
};

std::string overflow_of(const Numbers& batch, const detail::ColumnReader& column,
                        const Arguments& arguments) {
  if (std::holds_alternative<std::vector<double>>(batch)) {
    return fmt::format("the {} overflows double precision", name(arguments.operation));
  }
  return fmt::format(
      "the {} overflows 64-bit integers; {} to have totals rounded instead",
      name(arguments.operation),
      column.shape() ? "save the values as reals" : "make the first value real, as in 1.0,");
}

/// Totals are kept in double precision, and may not fit the single precision that they are written
/// in.
void round_to_single(std::vector<double>& totals, const detail::ColumnReader& column,
                     const Arguments& arguments) {
  const auto overflows = [](double total) {
    return std::isinf(static_cast<float>(total)) && std::isfinite(total);
  };
  const auto found = std::ranges::find_if(totals, overflows);
  if (found != totals.end()) {
    column.fail(found - totals.begin() - (arguments.exclusive ? 1 : 0),
                fmt::format("the {} overflows single precision", name(arguments.operation)));
  }
  for (double& total : totals) total = static_cast<float>(total);
}

Tally scan_column(const Arguments& arguments, const std::string& output) {
  const detail::Team team(arguments.threads);
  ProgressBar bar("Scanning");
  ReadOptions options = read_options(arguments, bar);
  if (arguments.output.empty() && isatty(STDOUT_FILENO) != 0) options.progress = {};

  detail::ColumnReader column(arguments.column, options);
  const auto shape = column.shape();
  std::optional<detail::KeyReader> keys;
  if (!arguments.keys.empty())
    keys.emplace(arguments.keys,
                 ReadOptions{.threads = team.size(), .petsc_values = arguments.petsc_values});
  std::optional<detail::ColumnWriter> writer;
  if (!output.empty()) writer.emplace(output, shape, team);
  detail::RunningTotals totals(
      arguments.operation,
      arguments.exclusive ? detail::ScanKind::exclusive : detail::ScanKind::inclusive, team,
      batch_scan());

  Tally tally;
  std::vector<std::uint8_t> heads;
  for (auto batch = column.next(); batch; batch = column.next()) {
    heads.assign(std::visit([](const auto& values) { return values.size(); }, *batch), 0);
    if (keys) keys->mark_changes(heads);
    if (const auto at = totals.scan(*batch, heads)) {
      column.fail(*at, overflow_of(*batch, column, arguments));
    }
    if (shape && shape->type == detail::NumberType::single) {
      round_to_single(std::get<std::vector<double>>(*batch), column, arguments);
    }
    if (writer) writer->write(*batch);
    tally.values += std::ssize(heads);
    tally.segments += std::ranges::count(heads, 1);
    std::visit([&](const auto& values) { tally.last = values.back(); }, *batch);
  }
  if (keys) keys->finish(column.gaps());
  if (writer) writer->commit();
  return tally;
}

}  // namespace

Status scan(const Arguments& arguments, Summary& summary) {
  if (arguments.column == "-" && arguments.keys == "-") {
    throw Error("the values and the keys cannot both come from standard input");
  }
  const bool prints_totals = arguments.output.empty() && !arguments.json;
  const Stopwatch stopwatch;
  const Tally tally = scan_column(arguments, prints_totals ? kStandardOutput : arguments.output);
  if (prints_totals) return Status::done;

  const std::string operation(name(arguments.operation));
  summary.line("column",
               fmt::format("{}: {}", arguments.column, count_text(tally.values, "value")));
  summary.line("scan", fmt::format("{} {}, in {}", arguments.exclusive ? "exclusive" : "inclusive",
                                   operation, seconds_text(stopwatch.seconds())));
  summary.field("values", tally.values);
  summary.field("op", operation);
  summary.field("exclusive", arguments.exclusive);
  summary.field("seconds", stopwatch.seconds());
  if (!arguments.keys.empty()) {
    summary.line("keys",
                 fmt::format("{}: {}", arguments.keys, count_text(tally.segments, "segment")));
    summary.field("segments", tally.segments);
  }
  if (tally.values > 0) {
    std::visit(
        [&](auto last) {
          summary.line("last total", fmt::format("{}", last));
          summary.field("last", last);
        },
        tally.last);
  }
  summary.line("totals", "written to " + arguments.output);
  return Status::done;
}

}  // namespace treadle::cli
