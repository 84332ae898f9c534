#include "io/scan_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <treadle/core/error.hpp>

#include "io/columns/column_reader.hpp"
#include "io/columns/column_writer.hpp"
#include "io/columns/key_reader.hpp"

namespace treadle {
namespace detail {
namespace {

std::string overflow_message(const Numbers& batch, const ColumnReader& column,
                             const FileScanOptions& options) {
  if (std::holds_alternative<std::vector<double>>(batch)) {
    return fmt::format("the {} overflows double precision", name(options.operation));
  }
  return fmt::format(
      "the {} overflows 64-bit integers; {} to have totals rounded instead",
      name(options.operation),
      column.shape() ? "save the values as reals" : "make the first value real, as in 1.0,");
}

/// Totals are kept in double precision, and may not fit the single precision that they are written
/// in.
void round_to_single(std::vector<double>& totals, const ColumnReader& column,
                     const FileScanOptions& options) {
  const auto overflows = [](double total) {
    return std::isinf(static_cast<float>(total)) && std::isfinite(total);
  };
  const auto found = std::ranges::find_if(totals, overflows);
  if (found != totals.end()) {
    column.fail(found - totals.begin() - (options.exclusive ? 1 : 0),
                fmt::format("the {} overflows single precision", name(options.operation)));
  }
  for (double& total : totals) total = static_cast<float>(total);
}

}  // namespace

FileScanResult scan_file_with(const BatchScan& scan_batch, const std::filesystem::path& path,
                              const FileScanOptions& options) {
  if (path == "-" && options.keys == "-") {
    throw Error("the values and the keys cannot both come from standard input");
  }
  const Team team(options.read.threads);
  ColumnReader column(path, options.read);
  const auto shape = column.shape();
  std::optional<KeyReader> keys;
  if (!options.keys.empty()) {
    keys.emplace(options.keys,
                 ReadOptions{.threads = team.size(), .petsc_values = options.read.petsc_values});
  }
  std::optional<ColumnWriter> writer;
  if (!options.output.empty()) writer.emplace(options.output, shape, team);
  RunningTotals totals(options.operation,
                       options.exclusive ? ScanKind::exclusive : ScanKind::inclusive, team,
                       scan_batch);

  FileScanResult result;
  std::vector<std::uint8_t> heads;
  for (auto batch = column.next(); batch; batch = column.next()) {
    heads.assign(std::visit([](const auto& values) { return values.size(); }, *batch), 0);
    if (keys) keys->mark_changes(heads);
    if (const auto at = totals.scan(*batch, heads)) {
      column.fail(*at, overflow_message(*batch, column, options));
    }
    if (shape && shape->type == NumberType::single) {
      round_to_single(std::get<std::vector<double>>(*batch), column, options);
    }
    if (writer) writer->write(*batch);
    result.values += std::ssize(heads);
    result.segments += std::ranges::count(heads, 1);
    std::visit([&](const auto& values) { result.last = values.back(); }, *batch);
  }
  if (keys) keys->finish(column.gaps());
  if (writer) writer->commit();
  return result;
}

}  // namespace detail

FileScanResult scan_file(const std::filesystem::path& path, const FileScanOptions& options) {
  return detail::scan_file_with(nullptr, path, options);
}

}  // namespace treadle
