#include "output/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>
#include <vector>

#include <treadle/core/error.hpp>

#include "operand_name.hpp"

namespace treadle::cli {
namespace {

namespace fs = std::filesystem;

struct Input {
  std::string_view role;
  std::string path;
  bool may_be_replaced = false;
};

std::vector<Input> inputs_of(const Arguments& arguments) {
  const bool converts = arguments.command == Command::convert;
  std::vector<Input> inputs{{converts ? "IN" : "MATRIX", arguments.matrix, converts},
                            {"FILE", arguments.column, true},
                            {"--x0", arguments.x0, true},
                            {"-x", arguments.x},
                            {"-b", arguments.b},
                            {"--coordinates", arguments.coordinates},
                            {"--by", arguments.keys},
                            {"--machine", arguments.machine}};
  for (const std::string& path : arguments.near_null) inputs.push_back({"--near-null", path});
  return inputs;
}

[[noreturn]] void refuse(const std::string& path, std::string_view role, std::string_view other) {
  throw Error(fmt::format("{}: {} and {} name the same file", path, role, other));
}

OutputTarget check_spares_inputs(const std::string& path, std::string_view role,
                                 const Arguments& arguments) {
  OutputTarget output = check_writable(path);
  // A stream would write into its file, which a scan is still reading.
  const bool replaces = role != "--plot" && !output.is_stream;
  for (const Input& input : inputs_of(arguments)) {
    const fs::path file = input.path == "-" ? "/dev/stdin" : OperandName(input.path).file;
    // A terminal or a socket may well be both read and written.
    if (std::error_code absent; !fs::is_regular_file(file, absent)) continue;
    if (is_same_file(output.file, file) && !(replaces && input.may_be_replaced))
      refuse(path, role, input.role);
  }
  return output;
}

void check_plot(const std::string& path, const Arguments& arguments) {
  const OutputTarget plot = check_spares_inputs(path, "--plot", arguments);
  if (!arguments.output.empty() && is_same_file(plot.file, check_writable(arguments.output).file))
    refuse(path, "--plot", "-o");
  if (!plot.is_stream && !path.ends_with(".svg") && !path.ends_with(".SVG")) {
    throw Error(path + ": a plot is SVG, so its name must end in .svg");
  }
}

}  // namespace

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code unknown;
  const auto resolved = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, unknown), unknown);
  };
  return fs::equivalent(a, b, unknown) || (!resolved(a).empty() && resolved(a) == resolved(b));
}

void check_outputs(const Arguments& arguments) {
  const Command command = arguments.command;
  if (!arguments.plot.empty()) check_plot(arguments.plot, arguments);
  if (arguments.output.empty()) {
    if (command == Command::scan && !arguments.json)
      check_spares_inputs(kStandardOutput, "standard output", arguments);
    return;
  }
  check_spares_inputs(arguments.output, command == Command::convert ? "OUT" : "-o", arguments);
  if (command == Command::convert) check_writable(arguments.output, OutputKind::any);
  if (command == Command::multiply || command == Command::solve)
    check_writable(arguments.output, OutputKind::vectors);
}

void write_plot(std::string_view svg, const Arguments& arguments, Summary& summary) {
  write_text(arguments.plot, svg);
  summary.line("plot", "written to " + arguments.plot);
}

void print(const Summary& summary, const Arguments& arguments) {
  const std::string text = arguments.json ? summary.json() : summary.text();
  const bool is_taken = arguments.output == kStandardOutput || arguments.plot == kStandardOutput;
  std::FILE* const stream = is_taken ? stderr : stdout;
  if (std::fputs(text.c_str(), stream) == EOF || std::fflush(stream) == EOF) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

}  // namespace treadle::cli
