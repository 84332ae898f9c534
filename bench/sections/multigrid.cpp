// Multigrid by name on systems as applications assemble them, against hypre, GAMG and PyAMG.
#include <fmt/format.h>

#include <array>

#include <treadle/solve/solver.hpp>

#include "bench_paths.hpp"
#include "harness/table.hpp"
#include "peers/petsc_best.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

constexpr double kRtol = 1e-7;  // rounding keeps some of these residuals above 1e-8

struct MultigridSolves {
  MultigridSolves(const std::string& file, const Settings& settings)
      : problem(file), threads(settings.threads) {}

  double turn() {
    const treadle::SolverOptions options{
        .preconditioner = treadle::Preconditioner::amg, .rtol = kRtol, .threads = threads};
    const double seconds = seconds_of([&] {
      report = treadle::Solver<double>(problem.csr, options, {.coordinates = {points}}).solve(b, x);
    });
    if (!report.converged) throw std::runtime_error(problem.file + ": " + report.message);
    problem.check_solution(b, x, kRtol);
    return seconds;
  }

  Problem problem;
  int threads;
  std::vector<double> b = problem.own_rhs();
  std::vector<double> points = problem.points();
  std::vector<double> x = std::vector<double>(b.size());
  treadle::Report report;
};

/// Returns nothing unless a candidate takes less than `to_beat`.
std::optional<Contender> fastest_pyamg(Child& pyamg, const std::string& file, double to_beat) {
  constexpr std::array kNames{"PyAMG aggregation", "PyAMG classical", "PyAMG root node"};
  std::optional<Contender> fastest;
  for (std::size_t k = 0; k < kNames.size(); ++k) {
    const auto run = [&pyamg, file, k](double most) {
      return pyamg.ask(fmt::format("{} {} {}", k, most, file)).front();
    };
    const double seconds = run(to_beat);
    if (seconds >= to_beat) continue;
    to_beat = seconds;
    fastest = Contender{kNames.at(k), [run] { return run(Petsc::kPatience); }};
  }
  return fastest;
}

}  // namespace

void multigrid(const Settings& settings) {
  fmt::print("Seconds of set-up and CG with multigrid, to a residual of 1e-7\n");
  Table table;
  Petsc petsc;
  Child pyamg({"python3", kPyamgSolve});
  for (const std::string& file : settings.files) {
    MultigridSolves ours(file, settings);
    std::optional<Contender> peer =
        fastest_petsc_multigrid(petsc, ours.problem, settings.threads, kRtol);
    if (auto other = fastest_pyamg(pyamg, file, peer ? peer->turn() : Petsc::kPatience))
      peer = std::move(other);
    if (!peer) throw std::runtime_error("no peer solves " + file);
    const auto seconds = race({{"Treadle", [&] { return ours.turn(); }}, *peer}, settings.rounds);
    table.add(file, {{"iterations", ours.report.iterations},
                     {"Treadle", seconds.at("Treadle")},
                     {"peer", seconds.at(peer->name)},
                     {"speed-up", seconds.at(peer->name) / seconds.at("Treadle")},
                     {"the best peer", peer->name}});
  }
  table.conclude("speed-up", "Multigrid, speed-up over the best of hypre, GAMG and PyAMG",
                 {.each_at_least = 2});
}

void multigrid_growth(const Settings& settings) {
  fmt::print("Iterations of the same, on a small and a large mesh\n");
  Table table;
  for (std::size_t k = 0; k + 1 < settings.files.size(); k += 2) {
    std::array<std::int64_t, 2> rows{};
    std::array<std::int64_t, 2> iterations{};
    for (const int size : {0, 1}) {
      MultigridSolves ours(settings.files[k + size], settings);
      ours.turn();
      rows.at(size) = ours.problem.csr.rows();
      iterations.at(size) = ours.report.iterations;
    }
    table.add(settings.files[k], {{"rows", rows[0]},
                                  {"iterations", iterations[0]},
                                  {"then rows", rows[1]},
                                  {"then iterations", iterations[1]},
                                  {"growth", static_cast<double>(iterations[1]) / iterations[0]}});
  }
  table.conclude("growth", "Multigrid, growth of the iterations with the mesh",
                 {.each_at_most = 1.4});
}

}  // namespace bench
