#include "output_checks.hpp"

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <treadle/core/error.hpp>

#include "io/bytes/output_file.hpp"
#include "io/save.hpp"

namespace treadle::cli {
namespace {

using detail::Destination;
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
                            {"--by", arguments.keys},
                            {"--machine", arguments.machine}};
  for (const std::string& path : arguments.near_null) inputs.push_back({"--near-null", path});
  return inputs;
}

[[noreturn]] void refuse(const Destination& output, std::string_view role, std::string_view other) {
  throw Error(fmt::format("{}: {} and {} name the same file", output.name, role, other));
}

void keep_off_inputs(const Destination& output, std::string_view role, const Arguments& arguments) {
  // A stream would write into its file, which a scan is still reading.
  const bool replaces = role != "--plot" && !output.is_stream;
  for (const Input& input : inputs_of(arguments)) {
    const fs::path path = input.path == "-" ? "/dev/stdin" : input.path;
    // A terminal or a socket may well be both read and written.
    if (std::error_code absent; !fs::is_regular_file(path, absent)) continue;
    if (is_same_file(output.target, path) && !(replaces && input.may_be_replaced))
      refuse(output, role, input.role);
  }
}

void check_plot(const Arguments& arguments) {
  const Destination plot(arguments.plot);
  keep_off_inputs(plot, "--plot", arguments);
  if (!arguments.output.empty() && is_same_file(plot.target, Destination(arguments.output).target))
    refuse(plot, "--plot", "-o");
  if (!plot.is_stream && !plot.name.ends_with(".svg") && !plot.name.ends_with(".SVG")) {
    throw Error(fmt::format("{}: a plot is SVG, so its name must end in .svg", plot.name));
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
  if (!arguments.plot.empty()) check_plot(arguments);
  if (arguments.output.empty()) {
    if (command == Command::scan && !arguments.json)
      keep_off_inputs(Destination(kStandardOutput), "standard output", arguments);
    return;
  }
  keep_off_inputs(Destination(arguments.output), command == Command::convert ? "OUT" : "-o",
                  arguments);
  if (command == Command::convert) detail::check_any_output(arguments.output);
  if (command == Command::multiply || command == Command::solve)
    detail::check_vector_output(arguments.output);
}

}  // namespace treadle::cli
