#include "arguments.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <treadle/core/error.hpp>
#include <treadle/model/planner.hpp>
#include <treadle/model/solve_planner.hpp>

#include "option_types.hpp"

namespace treadle::cli {
namespace {

constexpr int kMostThreads = 4096;
constexpr std::int64_t kMostRepeats = 100'000'000;  // each time is kept, for the median

constexpr const char* kOverview = R"(Examples:
  treadle info stiffness.mtx.gz
  treadle multiply stiffness.mtx.gz -x x.npy -o y.npy
  treadle solve poisson3d:100
  treadle scan amounts.txt -o balances.txt
  treadle convert stiffness.rsa stiffness.npz

'treadle COMMAND --help' lists the options of a command.
Exit status: 0 done, 1 not solved, 2 bad input or usage.)";

constexpr const char* kInfoExamples = R"(Examples:
  treadle info 1138_bus.tar.gz --plot pattern.svg
  treadle info roads.txt --table undirected-edges
  treadle info poisson2d:1000 --json)";

constexpr const char* kMultiplyExamples = R"(Examples:
  treadle multiply a.mtx -x x.txt -o y.txt
  treadle multiply a.npz --transpose -o column_sums.npy
  treadle multiply poisson3d:100 --repeat 100
  mpirun -n 4 treadle multiply a.mtx --layout graph --repeat 100)";

constexpr const char* kSolveExamples = R"(Examples:
  treadle solve poisson3d:100
  treadle solve stiffness.mtx -b load.mtx -o displacement.npy
  treadle solve model.mat:K -b model.mat:f -o u.csv
  treadle solve a.npz -b b.npy --x0 rough.npy --rtol 1e-12 -o x.npy --json
  treadle solve flow.mtx --method gmres --precond ilu0 --plot history.svg
  mpirun -n 4 treadle solve a.mtx -b b.npy -o x.npy

With no options, the method is chosen from the matrix, and changed if it fails.
A method or preconditioner that is named is never replaced.
Ctrl-C stops a solve, and says how far it got.)";

constexpr const char* kScanExamples = R"(Examples:
  seq 1 20 | treadle scan - --op product
  treadle scan counts.npy --exclusive -o offsets.npy
  treadle scan amounts.txt --by accounts.txt -o balances.txt)";

constexpr const char* kConvertExamples = R"(Examples:
  treadle convert bcsstk14.rsa bcsstk14.mtx.gz
  treadle convert jacobian.npz jacobian.petsc
  treadle convert triplets.txt a.mtx --table coordinates --index-base 1
  treadle convert load.csv load.npy)";

constexpr const char* kPlanExamples = R"(Examples:
  treadle plan a.mtx --machine cluster.json --ranks 64 --plot scaling.svg
  treadle plan a.mtx --solve --machine cluster.json --ranks 100000 --rows 1e10
  treadle plan --rows 25210 --per-column 7 --value-bytes 4 --flops 30e6 --bandwidth 5e6)";

constexpr const char* kCalibrateExamples = R"(Examples:
  treadle calibrate -o node.json
  mpirun -n 2 --map-by node treadle calibrate -o cluster.json)";

void add_table_options(CLI::App& command, Arguments& arguments) {
  using enum TableSymmetry;
  add_choice(command, "--table", arguments.table,
             {TableKind::automatic, TableKind::dense, TableKind::coordinates,
              TableKind::directed_edges, TableKind::undirected_edges},
             "What a matrix in plain text is");
  add_choice(command, "--table-symmetry", arguments.table_symmetry,
             {automatic, general, symmetric, skew, hermitian}, "Of coordinates in one triangle");
}

CLI::App& add_command(CLI::App& app, Arguments& arguments, Command which, const std::string& name,
                      const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help)->group("Commands");
  command.callback([&arguments, which] { arguments.command = which; });
  if (which == Command::scan) {
    add_file(command, "FILE", arguments.column,
             "Text, .npy, .mtx or PETSc file; - is standard input")
        ->required();
  } else if (which != Command::calibrate) {
    add_file(command, which == Command::convert ? "IN" : "MATRIX", arguments.matrix,
             "Matrix Market, Harwell-Boeing, PETSc, MATLAB (FILE or FILE:VARIABLE), .npz, .npy "
             "or text file, poisson2d:N or poisson3d:N")
        ->required();
  }
  add_number(command, "--threads", arguments.threads, 0, kMostThreads,
             "Most threads to use (default: all)");
  if (which != Command::calibrate) {
    using enum PetscValues;
    add_choice(command, "--petsc-values", arguments.petsc_values,
               {automatic, float32, float64, complex64, complex128}, "The type in a PETSc file");
    add_choice(command, "--index-base", arguments.index_base,
               {IndexBase::automatic, IndexBase::zero, IndexBase::one}, "The first index in text");
  }
  if (which != Command::calibrate && which != Command::scan) {
    using enum PetscSymmetry;
    add_choice(command, "--petsc-symmetry", arguments.petsc_symmetry,
               {automatic, general, symmetric, hermitian}, "Of a PETSc upper triangle");
    add_table_options(command, arguments);
  }
  if (which == Command::multiply || which == Command::solve || which == Command::scan) {
    add_choice(command, "--device", arguments.device, {Device::cpu, Device::cuda},
               "Where to compute");
  }
  command.add_flag("--json", arguments.json, "Print one JSON object instead of the summary");
  return command;
}

void add_rank_options(CLI::App& command, Arguments& arguments) {
  std::vector<std::optional<Layout>> layouts(treadle::layouts().begin(), treadle::layouts().end());
  layouts.emplace_back();
  add_choice(command, "--layout", arguments.layout, layouts, "Under mpirun, what a rank holds");
  add_choice(command, "--exchange", arguments.exchange, {exchanges().begin(), exchanges().end()},
             "Under mpirun, what ranks send");
  add_file(command, "--machine", arguments.machine, "For --layout auto, the file from calibrate");
}

void add_info(CLI::App& app, Arguments& arguments) {
  CLI::App& command = add_command(app, arguments, Command::info, "info",
                                  "Show size, symmetry, structure and the storage format");
  command.footer(kInfoExamples);
  add_file(command, "--plot", arguments.plot, "Draw the sparsity pattern in an .svg file");
}

void add_multiply(CLI::App& app, Arguments& arguments) {
  CLI::App& command = add_command(app, arguments, Command::multiply, "multiply", "Compute y = A x");
  command.footer(kMultiplyExamples);
  add_file(command, "-x", arguments.x, "The vector x (default: ones)");
  add_file(command, "-o", arguments.output, "Write y to a .mtx, .npy, .petsc, .txt or .csv file");
  command.add_flag("--transpose", arguments.transpose, "Multiply by the transpose of A");
  add_number(command, "--repeat", arguments.repeat, std::int64_t{1}, kMostRepeats,
             "Report the median time of N products");
  add_rank_options(command, arguments);
}

void add_plan(CLI::App& app, Arguments& arguments) {
  CLI::App& command =
      add_command(app, arguments, Command::plan, "plan", "Predict a product or a solve on ranks");
  command.footer(kPlanExamples);
  CLI::Option* const matrix = command.get_option("MATRIX")->required(false);
  add_file(command, "--machine", arguments.machine, "From calibrate (default: a typical machine)")
      ->needs(matrix);
  add_number(command, "--ranks", arguments.ranks, 1, kMostRanksOfASolve,
             "The most ranks to consider (default: 16)");
  add_file(command, "--plot", arguments.plot, "Draw the times in an .svg file");
  CLI::Option* const solve = command
                                 .add_flag("--solve", arguments.plans_solve,
                                           "Predict a solve by multigrid, from one that it runs")
                                 ->needs(matrix);
  add_number(command, "--rtol", arguments.solver.rtol, 0.0, std::numeric_limits<double>::max(),
             "The tolerance of that solve")
      ->needs(solve);
  add_file(command, "--coordinates", arguments.coordinates, "The points of its mesh")->needs(solve);
  add_number(command, "--rows", arguments.forms.rows, 1.0, 1e15,
             "With --solve, extrapolate to so many; without a matrix, its rows");
  const auto add_figure = [&](const std::string& flag, double& figure, const std::string& help) {
    add_number(command, flag, figure, 1e-30, 1e30, "Without a matrix: " + help)->excludes(matrix);
  };
  add_figure("--per-column", arguments.forms.per_column, "its entries a column");
  add_figure("--value-bytes", arguments.forms.value_bytes, "the bytes of a value (default: 8)");
  add_figure("--flops", arguments.forms.flops, "a rank's operations a second");
  add_figure("--bandwidth", arguments.forms.bandwidth, "bytes a second between two ranks");
}

void add_calibrate(CLI::App& app, Arguments& arguments) {
  CLI::App& command =
      add_command(app, arguments, Command::calibrate, "calibrate", "Measure this machine for plan");
  command.footer(kCalibrateExamples);
  add_file(command, "-o", arguments.output, "Write the machine file, in JSON");
}

void check_combinations(const CLI::App& app, Arguments& arguments) {
  const auto given = [&](const std::string& flag) {
    return app.get_subcommand("multiply")->count(flag) + app.get_subcommand("solve")->count(flag) >
           0;
  };
  arguments.exchange_given = given("--exchange");
  if (arguments.layout && given("--machine")) throw Error("--machine is only for --layout auto");
  if (arguments.exchange != Exchange::neighbours && !given("--layout")) {
    arguments.layout = Layout::columns;
  }
  if (arguments.layout) check_exchange(*arguments.layout, arguments.exchange);
  const ClosedForms& forms = arguments.forms;
  if (arguments.command == Command::plan && arguments.matrix.empty() &&
      std::min({forms.rows, forms.per_column, forms.flops, forms.bandwidth}) == 0) {
    throw Error(
        "plan needs a matrix, or else all of --rows, --per-column, --flops and --bandwidth");
  }
  if (arguments.plans_solve) return;
  if (!arguments.matrix.empty() && forms.rows > 0)
    throw Error("with a matrix, --rows needs --solve");
  if (arguments.ranks > kMostPlannedRanks)
    throw Error(
        fmt::format("--ranks must be from 1 to {}, unless with --solve", kMostPlannedRanks));
}

void add_solve(CLI::App& app, Arguments& arguments) {
  CLI::App& command = add_command(app, arguments, Command::solve, "solve",
                                  "Solve A x = b, by least squares if A is not square");
  command.footer(kSolveExamples);
  add_file(command, "-b", arguments.b,
           "One or more columns b (default: the file's own, else A times ones)");
  CLI::Option* const output =
      add_file(command, "-o", arguments.output,
               "Write x, if solved, to a .mtx, .npy, .petsc, .txt or .csv file");
  command
      .add_flag("--keep-unsolved", arguments.keep_unsolved, "Write the best x even if not solved")
      ->needs(output);
  add_file(command, "--plot", arguments.plot, "Draw the convergence history in an .svg file");
  add_file(command, "--x0", arguments.x0,
           "The starting guess for each column of b (default: zeros)");
  SolverOptions& solver = arguments.solver;
  add_choice(command, "--method", solver.method, {methods().begin(), methods().end()},
             "The method");
  add_choice(command, "--precond", solver.preconditioner,
             {preconditioners().begin(), preconditioners().end()}, "The preconditioner");
  add_number(command, "--rtol", solver.rtol, 0.0, std::numeric_limits<double>::max(),
             "Stop at |b - A x| <= R |b| (default: when x is accurate)");
  add_number(command, "--max-iterations", solver.max_iterations, std::int64_t{0},
             std::numeric_limits<std::int64_t>::max(),
             "Give up after N (default: 10 a row, at least 100000)");
  add_bytes(command, "--max-memory", solver.max_memory,
            "Skip steps that need more, as in 500M or 2GiB (default: what is free)");
  add_number(command, "--restart", solver.restart, 1, std::numeric_limits<int>::max(),
             "Restart GMRES after N (default: 30, and more if progress is poor)");
  add_file(command, "--near-null", arguments.near_null,
           "For multigrid, a vector that A nearly annihilates; may be repeated");
  add_file(command, "--coordinates", arguments.coordinates,
           "For multigrid on a solid, a row of coordinates for each node")
      ->excludes("--near-null");
  add_rank_options(command, arguments);
}

void add_scan(CLI::App& app, Arguments& arguments) {
  using enum ScanOperation;
  CLI::App& command =
      add_command(app, arguments, Command::scan, "scan", "Running totals of a column of numbers");
  command.footer(kScanExamples);
  add_file(command, "-o", arguments.output,
           "Write to a .mtx, .npy, .txt or .csv file (default: standard output)");
  add_choice(command, "--op", arguments.operation, {sum, product, min, max}, "The operation");
  command.add_flag("--exclusive", arguments.exclusive, "Leave each value out of its own total");
  add_file(command, "--by", arguments.keys, "A key for each value: start again where it changes");
}

void add_convert(CLI::App& app, Arguments& arguments) {
  CLI::App& command = add_command(app, arguments, Command::convert, "convert",
                                  "Write a matrix or a vector in another format");
  command.footer(kConvertExamples);
  add_file(command, "OUT", arguments.output, "A .mtx, .npz, .npy, .petsc, .txt or .csv file")
      ->required();
}

void resolve_standard_streams(Arguments& arguments) {
  for (std::string* const input :
       {&arguments.matrix, &arguments.x, &arguments.b, &arguments.x0, &arguments.coordinates}) {
    if (*input == "-") *input = "/dev/stdin";
  }
  std::ranges::replace(arguments.near_null, "-", "/dev/stdin");
  std::string taker = arguments.json ? "--json" : "";
  for (const auto& [flag, output] :
       {std::pair("-o", &arguments.output), {"--plot", &arguments.plot}}) {
    if (*output == "-") *output = kStandardOutput;
    if (*output != kStandardOutput) continue;
    if (!taker.empty()) {
      throw Error(fmt::format("{} and {} cannot both write to standard output", flag, taker));
    }
    taker = flag;
  }
}

/// Leaves out threads and memory, in which nodes may differ.
std::string canonical_text(const CLI::App& command) {
  std::string words = command.get_name();
  for (const CLI::Option* const option : command.get_options()) {
    const std::string flag = option->get_name();
    if (flag == "--threads" || flag == "--max-memory") continue;
    for (const std::string& value : option->results()) {
      if (option->nonpositional()) words += " " + flag;
      if (option->get_expected_max() > 0) words += " " + value;
    }
  }
  return words;
}

std::string usage_message(const CLI::App& app, const CLI::ParseError& error) {
  if (const auto chosen = app.get_subcommands(); !chosen.empty()) {
    return fmt::format("{}\nSee 'treadle {} --help'.", error.what(), chosen.front()->get_name());
  }
  const std::vector<std::string> unknown = app.remaining();
  return fmt::format(
      "{}; the commands are info, multiply, solve, scan, convert, plan and calibrate\nSee 'treadle "
      "--help'.",
      unknown.empty() ? "a command is needed"
                      : fmt::format("'{}' is not a command", unknown.front()));
}

}  // namespace

std::string_view name(Device device) {
  return device == Device::cuda ? "cuda" : "cpu";
}

std::string_view name(std::optional<Layout> layout) {
  return layout ? treadle::name(*layout) : "auto";
}

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Fast sparse products, solves and scans", "treadle");
  app.set_version_flag("--version", "treadle " TREADLE_VERSION, "Print the version and exit");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->column_width(24);
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206
  app.get_formatter()->enable_footer_formatting(false);  // it would refill the examples as prose
#endif
  app.footer(kOverview);
  add_info(app, arguments);
  add_multiply(app, arguments);
  add_solve(app, arguments);
  add_scan(app, arguments);
  add_convert(app, arguments);
  add_plan(app, arguments);
  add_calibrate(app, arguments);
  app.require_subcommand(1);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Error(usage_message(app, error));
  }
  arguments.canonical_text = canonical_text(*app.get_subcommands().front());
  resolve_standard_streams(arguments);
  check_combinations(app, arguments);
  return arguments;
}

}  // namespace treadle::cli
