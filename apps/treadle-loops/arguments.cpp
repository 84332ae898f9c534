#include "arguments.hpp"

#include <CLI/CLI.hpp>

#include <treadle/core/error.hpp>

namespace treadle::loops {
namespace {

constexpr const char* kOverview = R"(Examples:
  treadle-loops explain cholesky.c --plot cholesky.svg
  treadle-loops rewrite cholesky.c -o fast.c      then: cc -O3 -march=native -fopenmp fast.c
  treadle-loops verify solver.c --function smooth -I include -D N=500

The loops lie between #pragma scop and #pragma endscop, or in the function that is named.
Exit status: 0 done; 1 a loop was left as it is, a step is illegal, or a nest is not verified;
2 bad input or usage.)";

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

}  // namespace

std::optional<Arguments> parse_arguments(int argc, char* const* argv) {
  Arguments arguments;
  CLI::App app("Makes C loop nests parallel, checks the result, or explains why not.",
               "treadle-loops");
  app.footer(kOverview)->require_subcommand(1)->set_version_flag("--version", TREADLE_VERSION);
  const auto add_command = [&](const char* name, const char* purpose, Arguments::Command command) {
    CLI::App* sub = app.add_subcommand(name, purpose)->footer("")->callback([&arguments, command] {
      arguments.command = command;
    });
    sub->add_option("FILE", arguments.file, "A C file")->required()->type_name("");
    sub->add_option("--function", arguments.function, "Takes the loops of this function")
        ->type_name("NAME");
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

  try {
    app.parse(argc, argv);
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
  return arguments;
}

}  // namespace treadle::loops
