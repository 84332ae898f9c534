#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <treadle/core/error.hpp>

#include "io/bytes/output_file.hpp"
#include "loops/c/build_flags.hpp"
#include "loops/loops.hpp"
#include "presentation.hpp"

namespace treadle::loops {
namespace {

struct Arguments {
  enum class Command : std::uint8_t { explain, rewrite, verify };

  Command command = Command::explain;
  std::string file;
  std::string function;
  bool takes_all = false;
  std::string database;
  std::vector<std::string> compiler_flags;
  bool reassociate = false;
  std::string steps;
  bool json = false;
  std::string output;  ///< the picture of `explain`, or the C file of `rewrite`
};

constexpr const char* kOverview = R"(Examples:
  treadle-loops explain cholesky.c --plot cholesky.svg
  treadle-loops rewrite cholesky.c -o fast.c      then: cc -O3 -march=native -fopenmp fast.c
  treadle-loops verify solver.c --function smooth -I include -D N=500
  treadle-loops rewrite solver.cpp --all -p build -o fast.cpp -- -std=c++17 -DNDEBUG

The loops lie between #pragma scop and #pragma endscop, or in the functions that are chosen. The
compiler's flags may follow --.
Exit status: 0 done; 1 a loop was left as it is (but for --all), a step is illegal, or a nest is not
verified; 2 bad input or usage.)";

constexpr const char* kSteps = R"(Steps of --apply, with semicolons between them:
  interchange(i, j)      swaps two loops
  skew(j, i[, F])        j becomes j + F i
  tile(i, j[, SIZE...])  adds the loops i_tile and j_tile; tiles are 32 long unless told
  shift(S2, i, D)        the statement S2 runs D iterations of i later
  rotate(j, i)           j starts i iterations in, and wraps around
  fission(i)             one nest for each part of the body; independent ones run side by side
  partition[(i)]         a parallel loop over parts that share no element
  parallel(i[, j])       threads share out the iterations; after the loops may come
                         block, cyclic, or cyclic and a block length
  parallel(S1, S2)       the nests of these statements run side by side
A name means every loop of that name, and i@S2 only the one around S2.

Example: --apply 'skew(j,i); interchange(i,j); parallel(i)')";

/// Returns nothing after --help or --version. Throws at bad usage.
std::optional<Arguments> parse_arguments(int argc, char* const* argv) {
  Arguments arguments;
  CLI::App app("Makes C and C++ loop nests parallel, checks the result, or explains why not.",
               "treadle-loops");
  app.footer(kOverview)->require_subcommand(1)->set_version_flag("--version", TREADLE_VERSION);
  const auto add_command = [&](const char* name, const char* purpose, Arguments::Command command) {
    CLI::App* sub = app.add_subcommand(name, purpose)->footer("")->callback([&arguments, command] {
      arguments.command = command;
    });
    sub->add_option("FILE", arguments.file, "A C or C++ file")->required()->type_name("");
    sub->add_option("--function", arguments.function, "Takes the loops of this function")
        ->type_name("NAME")
        ->excludes(sub->add_flag("--all", arguments.takes_all,
                                 "Takes those of every function, and prints a table"));
    sub->add_option("-p", arguments.database, "Takes the flags of FILE from compile_commands.json")
        ->type_name("PATH");
    const auto pass_on = [&](const std::string& flag, const char* value, const char* help) {
      sub->add_option_function<std::string>(
             flag,
             [&arguments, flag](const std::string& text) {
               arguments.compiler_flags.insert(arguments.compiler_flags.end(), {flag, text});
             },
             help)
          ->type_name(value)
          ->trigger_on_parse();
    };
    pass_on("-I", "FOLDER", "Where headers are sought");
    pass_on("-D", "NAME[=VALUE]", "Defines a macro");
    sub->add_flag("--reassociate", arguments.reassociate,
                  "Allows floating-point sums and products in any order");
    if (command != Arguments::Command::explain) {
      sub->footer(kSteps)
          ->add_option("--apply", arguments.steps, "Your own steps, in place of a chosen schedule")
          ->type_name("STEPS");
    }
    return sub;
  };
  CLI::App* explain = add_command("explain", "Lists dependences, parallel loops and partitions",
                                  Arguments::Command::explain);
  explain->add_flag("--json", arguments.json, "Prints one JSON object");
  explain
      ->add_option("--plot", arguments.output,
                   "Draws the iterations, with dependences and wavefronts")
      ->type_name("F.svg");
  add_command("rewrite", "Writes the file with its nests in OpenMP", Arguments::Command::rewrite)
      ->add_option("-o,--output", arguments.output, "The new C file; by default standard output")
      ->type_name("OUT");
  add_command("verify", "Compiles the old and the new nests with $CC, and compares their results",
              Arguments::Command::verify);

  char* const* separator = std::find(argv, argv + argc, std::string_view("--"));
  try {
    app.parse(static_cast<int>(separator - argv), argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Error(std::string(error.what()) + "; see treadle-loops --help");
  }
  if (arguments.command == Arguments::Command::explain && !arguments.output.empty() &&
      !arguments.output.ends_with(".svg")) {
    throw Error(arguments.output + ": the name of a plot must end in .svg");
  }
  arguments.compiler_flags.insert(arguments.compiler_flags.end(), separator, argv + argc);
  return arguments;
}

/// The user's own come last, and so prevail.
std::vector<std::string> flags_of(const Arguments& arguments) {
  std::vector<std::string> flags;
  if (!arguments.database.empty()) flags = flags_in_database(arguments.database, arguments.file);
  for (const std::string& flag : flags_among(arguments.compiler_flags, "")) flags.push_back(flag);
  return flags;
}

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

/// Nearly every file has some serial loop, so that is no failure under --all.
Status conclude(std::FILE* stream, const Request& request, std::vector<Rows> groups,
                const std::vector<Remark>& refusals) {
  constexpr const char* kLabel = "left as it is: ";
  if (request.takes_all && !groups.empty()) {
    groups.push_back({kLabel, refusals});
    fmt::print(stream, "{}", as_table(request.source.name, groups));
  } else {
    for (const auto& [label, remarks] : groups) list(stream, request, label, remarks);
    list(stderr, request, kLabel, refusals);
  }
  return refusals.empty() || request.takes_all ? Status::done : Status::refused;
}

Status run_explain(const Request& request, const Arguments& arguments) {
  const Explanation explanation = explain(request);
  refuse_to_replace(arguments.output, request, explanation.headers);
  if (!arguments.output.empty() && !explanation.nests.empty())
    save(detail::Destination(arguments.output), as_svg(draw(request)));
  save(detail::Destination(kStandardOutput),
       (arguments.json ? as_json : as_text)(arguments.file, explanation));
  return conclude(stderr, request, {}, explanation.refusals);
}

Status run_rewrite(const Request& request, const Arguments& arguments) {
  const detail::Destination destination(
      arguments.output.empty() || arguments.output == "-" ? kStandardOutput : arguments.output);
  const Rewriting rewriting = rewrite(request);
  refuse_to_replace(destination.name, request, rewriting.headers);
  save(destination, rewriting.text);
  return conclude(stderr, request, {{"", rewriting.outcomes}}, rewriting.refusals);
}

Status run_verify(const Request& request) {
  const Verification verification = verify(request);
  const Status status = conclude(stdout, request,
                                 {{"verified: ", verification.agreements},
                                  {"", verification.unchanged},
                                  {"NOT verified: ", verification.failures}},
                                 verification.refusals);
  return verification.failures.empty() ? status : Status::refused;
}

Status run(int argc, char* const* argv) try {
  const std::optional<Arguments> arguments = parse_arguments(argc, argv);
  if (!arguments) return Status::done;
  const Request request{Source::read(arguments->file), flags_of(*arguments), arguments->function,
                        arguments->reassociate,        arguments->steps,     arguments->takes_all};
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
