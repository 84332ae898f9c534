#include <fmt/core.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <system_error>

#include <treadle/core/error.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "files.hpp"

namespace treadle::cli {
namespace {

template <Scalar T>
void add_size(const Csr<T>& a, const std::string& matrix_name, Summary& summary) {
  summary.line("matrix", fmt::format("{}: {} x {}, {}", matrix_name, count_text(a.rows()),
                                     count_text(a.cols()), count_text(a.nonzeros(), "nonzero")));
  summary.field("matrix", matrix_name);
  summary.field("rows", a.rows());
  summary.field("cols", a.cols());
  summary.field("nonzeros", a.nonzeros());
}

Status run_command(const Arguments& arguments, Summary& summary) try {
  if (arguments.command == Command::scan) return scan(arguments, summary);
  if (!arguments.output.empty()) detail::check_vector_output(arguments.output);
  const Stopwatch reading;
  detail::LoadedMatrix matrix = matrix_operand(arguments);
  std::visit([&](const auto& a) { add_size(a, arguments.matrix, summary); }, matrix.csr);
  summary.field("read_seconds", reading.seconds());

  if (arguments.command == Command::info) return info(std::move(matrix), arguments, summary);
  if (arguments.command == Command::solve) return solve(std::move(matrix), arguments, summary);
  return multiply(std::move(matrix), arguments, summary);
} catch (const std::bad_alloc&) {
  throw Error(fmt::format("{}: out of memory", arguments.matrix + arguments.column));
}

Status run(int argc, const char* const* argv) {
  const std::optional<Arguments> arguments = parse_arguments(argc, argv);
  if (!arguments) return Status::done;
  Summary summary;
  const Status status = run_command(*arguments, summary);
  const std::string text = arguments->json ? summary.json() : summary.text();
  std::FILE* const stream = arguments->output == kStandardOutput ? stderr : stdout;
  if (std::fputs(text.c_str(), stream) == EOF || std::fflush(stream) == EOF) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
  return status;
}

}  // namespace
}  // namespace treadle::cli

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails like any other
  try {
    return static_cast<int>(treadle::cli::run(argc, argv));
  } catch (const std::exception& error) {
    treadle::cli::tell(error.what());
    return static_cast<int>(treadle::cli::Status::bad_input);
  }
}
