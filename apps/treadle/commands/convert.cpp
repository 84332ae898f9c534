#include <fmt/core.h>

#include "commands/commands.hpp"
#include "commands/operands.hpp"
#include "output/results.hpp"

namespace treadle::cli {
namespace {

MatrixSize size_of_either(const AnyFile<double>& contents) {
  if (const auto* const matrix = std::get_if<MatrixFile<double>>(&contents))
    return size_of(*matrix);
  const auto& array = std::get<DenseColumns<double>>(contents);
  const auto nonzeros = []<Scalar T>(const std::vector<T>& values) {
    return std::ssize(values) - std::ranges::count(values, T{});
  };
  return {array.length(), array.count, std::visit(nonzeros, array.values)};
}

}  // namespace

Status convert(const Arguments& arguments, Summary& summary) {
  const Stopwatch reading;
  const AnyFile<double> contents = any_operand(arguments);
  const double read_seconds = reading.seconds();
  const Stopwatch writing;
  ProgressBar bar("Writing");
  save_any(arguments.output, contents,
           {.threads = arguments.threads, .progress = bar.file_progress()});
  const double write_seconds = writing.seconds();

  add_size(size_of_either(contents), arguments, summary);
  summary.line("written", arguments.output);
  summary.line("time", fmt::format("{} to read, {} to write", seconds_text(read_seconds),
                                   seconds_text(write_seconds)));
  summary.field("read_seconds", read_seconds);
  summary.field("write_seconds", write_seconds);
  return Status::done;
}

}  // namespace treadle::cli
