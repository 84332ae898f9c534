#include <fmt/core.h>

#include "commands.hpp"
#include "console.hpp"
#include "files.hpp"
#include "product_summary.hpp"

namespace treadle::cli {
namespace {

MatrixSize size_of(const detail::LoadedMatrix& matrix) {
  return std::visit([](const auto& a) { return MatrixSize{a.rows(), a.cols(), a.nonzeros()}; },
                    matrix.csr);
}

MatrixSize size_of(const detail::AnyColumns& array) {
  const auto nonzeros = []<Scalar T>(const std::vector<T>& values) {
    return std::ssize(values) - std::ranges::count(values, T{});
  };
  return {array.length(), array.count, std::visit(nonzeros, array.values)};
}

}  // namespace

Status convert(const Arguments& arguments, Summary& summary) {
  const Stopwatch reading;
  const detail::AnyFile<double> contents = any_operand(arguments);
  const double read_seconds = reading.seconds();
  const Stopwatch writing;
  write_converted(contents, arguments);
  const double write_seconds = writing.seconds();

  add_size(std::visit([](const auto& held) { return size_of(held); }, contents), arguments,
           summary);
  summary.line("written", arguments.output);
  summary.line("time", fmt::format("{} to read, {} to write", seconds_text(read_seconds),
                                   seconds_text(write_seconds)));
  summary.field("read_seconds", read_seconds);
  summary.field("write_seconds", write_seconds);
  return Status::done;
}

}  // namespace treadle::cli
