#include <fmt/core.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <filesystem>

#include "arguments.hpp"
#include "io/bytes/output_file.hpp"
#include "loops/loops.hpp"
#include "presentation.hpp"

namespace treadle::loops {
namespace {

enum class Status : std::uint8_t { done = 0, refused = 1, bad_input = 2 };

constexpr const char* kStandardOutput = "/dev/fd/1";

void save(const detail::Destination& destination, std::string_view contents) {
  detail::OutputFile file(destination);
  file.write(contents);
  file.commit();
}

/// By any name or link. The new file does not always hold the original loops.
void refuse_to_replace(const std::string& output, const Request& request,
                       std::vector<std::string> inputs) {
  inputs.push_back(request.source.name);
  for (const std::string& input : inputs) {
    std::error_code absent;
    if (!std::filesystem::is_regular_file(input, absent) ||
        !std::filesystem::equivalent(input, output, absent))
      continue;
    throw Error(fmt::format("{}: the output would replace the input {}; give it another name",
                            output, input));
  }
}

/// In the form that editors read from compilers.
void list(std::FILE* stream, const Request& request, std::string_view label,
          const std::vector<Remark>& remarks) {
  for (const Remark& remark : remarks) {
    fmt::print(stream, "{}:{}:{}: {}{}\n", request.source.name, remark.place.line,
               remark.place.column, label, remark.text);
  }
}

Status conclude(const Request& request, const std::vector<Remark>& refusals) {
  list(stderr, request, "left as it is: ", refusals);
  return refusals.empty() ? Status::done : Status::refused;
}

Status run_explain(const Request& request, const Arguments& arguments) {
  const Explanation explanation = explain(request);
  refuse_to_replace(arguments.output, request, explanation.headers);
  if (!arguments.output.empty() && !explanation.nests.empty())
    save(detail::Destination(arguments.output), as_svg(draw(request)));
  save(detail::Destination(kStandardOutput),
       (arguments.json ? as_json : as_text)(arguments.file, explanation));
  return conclude(request, explanation.refusals);
}

Status run_rewrite(const Request& request, const Arguments& arguments) {
  const detail::Destination destination(
      arguments.output.empty() || arguments.output == "-" ? kStandardOutput : arguments.output);
  const Rewriting rewriting = rewrite(request);
  refuse_to_replace(destination.name, request, rewriting.headers);
  save(destination, rewriting.text);
  list(stderr, request, "", rewriting.outcomes);
  return conclude(request, rewriting.refusals);
}

Status run_verify(const Request& request) {
  const Verification verification = verify(request);
  list(stdout, request, "verified: ", verification.agreements);
  list(stdout, request, "", verification.unchanged);
  list(stdout, request, "NOT verified: ", verification.failures);
  const Status status = conclude(request, verification.refusals);
  return verification.failures.empty() ? status : Status::refused;
}

Status run(int argc, char* const* argv) try {
  const std::optional<Arguments> arguments = parse_arguments(argc, argv);
  if (!arguments) return Status::done;
  const Request request{Source::read(arguments->file), arguments->compiler_flags,
                        arguments->function, arguments->reassociate, arguments->steps};
  if (arguments->command == Arguments::Command::explain) return run_explain(request, *arguments);
  if (arguments->command == Arguments::Command::rewrite) return run_rewrite(request, *arguments);
  return run_verify(request);
} catch (const std::exception& error) {
  std::fprintf(stderr, "treadle-loops: %s\n", error.what());
  return dynamic_cast<const IllegalStep*>(&error) ? Status::refused : Status::bad_input;
}

}  // namespace
}  // namespace treadle::loops

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails like any other
  return static_cast<int>(treadle::loops::run(argc, argv));
}
