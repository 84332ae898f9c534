// What Solver costs with no options: time, memory, new values, and a larger matrix.
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

#include <treadle/solve/solver.hpp>

#include "harness/peak.hpp"
#include "harness/table.hpp"
#include "peers/petsc_best.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

using Csr = treadle::Csr<double>;
using Solver = treadle::Solver<double>;

Cell choice_of(const treadle::Report& report) {
  return {"method + preconditioner",
          fmt::format("{} + {}", name(report.method), name(report.preconditioner))};
}

/// Counts low where the report does not tell: no inner solve, and no longer restart.
std::int64_t krylov_vectors(const treadle::Report& report) {
  const auto basis = std::min<std::int64_t>(report.choices.back().iterations, 30);
  switch (report.method) {
    case treadle::Method::cg:
      return 3;
    case treadle::Method::bicgstab:
      return 6;
    case treadle::Method::minres:
      return 7;
    case treadle::Method::gmres:
      return basis + 3;
    case treadle::Method::fgmres:
      return 2 * basis + 2;
    default:
      return 0;
  }
}

/// Treadle's solves of one system, each with a new set-up.
struct Solves {
  Solves(const std::string& file, const Settings& settings)
      : problem(file), options{.rtol = kSolvedAt, .threads = settings.threads} {}

  /// The seconds of one more set-up and solve.
  double turn() {
    std::unique_ptr<Solver> solver;
    double solving = 0;
    const auto added = peak_bytes_of([&] {
      setups.push_back(
          seconds_of([&] { solver = std::make_unique<Solver>(problem.csr, options); }));
      solving = solve_with(*solver);
    });
    if (added) peak = std::max(peak, input_bytes() + *added);
    return setups.back() + solving;
  }

  /// The same with no tolerance named.
  double accurate_turn() {
    bool converged = false;
    const double seconds = seconds_of([&] {
      converged = Solver(problem.csr, {.threads = options.threads}).solve(b, x).converged;
    });
    if (!converged) throw std::runtime_error(problem.file + " is not solved with no options");
    problem.check_solution(b, x);
    return seconds;
  }

  double solve_with(const Solver& solver) {
    const double seconds = seconds_of([&] { report = solver.solve(b, x); });
    if (!report.converged) throw std::runtime_error(problem.file + ": " + report.message);
    problem.check_solution(b, x);
    return seconds;
  }

  double input_bytes() const {
    const auto& a = problem.csr;
    return static_cast<double>(a.offsets().size_bytes() + a.columns().size_bytes() +
                               a.values().size_bytes() + (b.size() + x.size()) * sizeof(double));
  }

  Problem problem;
  treadle::SolverOptions options;
  std::vector<double> b = problem.random_rhs();
  std::vector<double> x = std::vector<double>(problem.csr.cols());
  treadle::Report report;
  std::vector<double> setups;
  double peak = 0;  ///< bytes, with the input; 0 where they cannot be measured
};

std::vector<Cell> memory_of(const Solves& solves) {
  const double csr = solves.problem.csr_bytes();
  if (solves.peak == 0) return {{"CSR MB", 1e-6 * csr}, {"peak MB", "absent"}};
  const std::int64_t vectors = krylov_vectors(solves.report);
  const auto krylov = static_cast<double>(vectors * solves.x.size() * sizeof(double));
  return {{"CSR MB", 1e-6 * csr},          {"peak MB", 1e-6 * solves.peak},
          {"over CSR", solves.peak / csr}, {"Krylov vectors", vectors},
          {"their MB", 1e-6 * krylov},     {"rest over CSR", (solves.peak - krylov) / csr}};
}

/// Other values in other proportions, with the same symmetry and signs. `ramp` is what the diagonal
/// of the last row gains over that of the first.
Csr changed(Csr a, double ramp) {
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    const double diagonal = 1.1001 * (1 + ramp * static_cast<double>(i) / a.rows());
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
      a.values()[k] *= a.columns()[k] == i ? diagonal : 1.1;
    }
  }
  return a;
}

void update_with(const Settings& settings, const std::string& change, double ramp) {
  fmt::print("Seconds of a new Solver and of its first update, for a {} change\n", change);
  Table table;
  for (const std::string& file : settings.files) {
    Solves ours(file, settings);
    const Csr before = std::exchange(ours.problem.csr, changed(ours.problem.csr, ramp));
    std::unique_ptr<Solver> solver;
    const auto set_up = [&] {
      solver.reset();
      return seconds_of([&] { solver = std::make_unique<Solver>(before, ours.options); });
    };
    const auto renew = [&] { return seconds_of([&] { solver->update(ours.problem.csr); }); };
    const auto seconds = race({{"set-up", set_up}, {"update", renew}}, settings.rounds);
    ours.solve_with(*solver);

    const double percent = 100 * seconds.at("update") / seconds.at("set-up");
    table.add(file, {choice_of(ours.report),
                     {"set-up", seconds.at("set-up")},
                     {"update", seconds.at("update")},
                     {"share %", percent},
                     {"iterations", ours.report.iterations}});
    using enum treadle::Preconditioner;
    const auto updated = ours.report.choices.front().preconditioner;
    if (updated == amg || updated == schur) table.note(matrix_name(file), "multigrid", percent);
  }
  table.conclude("multigrid",
                 "update of multigrid for a " + change + " change, percent of a new set-up",
                 {.each_at_most = 50});
}

}  // namespace

void solve(const Settings& settings) {
  fmt::print("Seconds of set-up and solve to a true residual of 1e-8, for a random b\n");
  Table times;
  std::vector<std::vector<Cell>> memory_rows;
  Petsc petsc;
  for (const std::string& file : settings.files) {
    Solves ours(file, settings);
    std::vector<Contender> contenders{{"Treadle", [&] { return ours.turn(); }}};
    contenders.push_back({"default", [&] { return ours.accurate_turn(); }});
    const auto peer = fastest_petsc_solver(petsc, ours.problem, settings.threads);
    if (peer) contenders.push_back(*peer);
    const auto seconds = race(contenders, settings.rounds);

    const double total = seconds.at("Treadle");
    const double setting_up = median(ours.setups);
    std::vector<Cell> row{
        choice_of(ours.report), {"iterations", ours.report.iterations},
        {"set-up", setting_up}, {"solve", total - setting_up},
        {"Treadle", total},     {"PETSc", Petsc::installed() ? "failed" : "absent"}};
    if (peer) {
      row.back().value = seconds.at(peer->name);
      row.push_back({"speed-up", seconds.at(peer->name) / total});
      row.push_back({"PETSc's best", peer->name});
    }
    row.insert(row.begin() + 2, {"default over it", seconds.at("default") / total});
    times.add(file, row);
    memory_rows.push_back(memory_of(ours));
  }
  times.conclude("speed-up", "set-up and solve, speed-up over the best PETSc",
                 {.mean_at_least = 3.5, .each_at_least = 1.2});
  times.conclude("default over it", "an accurate x, time over that of a residual of 1e-8",
                 {.mean_at_most = 1.5});

  fmt::print("\nPeak resident memory of the same, with the input CSR, b and x\n");
  Table peaks;
  for (std::size_t i = 0; i < memory_rows.size(); ++i) peaks.add(settings.files[i], memory_rows[i]);
  peaks.conclude("rest over CSR", "peak memory of a solve without its Krylov vectors, over CSR",
                 {.each_at_most = 6});
}

void update(const Settings& settings) {
  update_with(settings, "small", 0);
  fmt::print("\n");
  update_with(settings, "large", 1);
}

void growth(const Settings& settings) {
  if (settings.files.size() != 2) throw std::runtime_error("growth takes a small and a large file");
  fmt::print("Seconds and peak memory of set-up and solve, at two sizes\n");
  Solves small(settings.files[0], settings);
  Solves large(settings.files[1], settings);
  const auto seconds =
      race({{"small", [&] { return small.turn(); }}, {"large", [&] { return large.turn(); }}},
           settings.rounds);
  Table table;
  const auto show = [&](const Solves& solves, const char* size) {
    table.add(solves.problem.file, {choice_of(solves.report),
                                    {"unknowns", solves.problem.csr.cols()},
                                    {"iterations", solves.report.iterations},
                                    {"seconds", seconds.at(size)},
                                    memory_of(solves)[1]});
  };
  show(small, "small");
  show(large, "large");
  const std::string matrix = matrix_name(large.problem.file);
  table.note(matrix, "time", seconds.at("large") / seconds.at("small"));
  if (small.peak > 0) table.note(matrix, "memory", large.peak / small.peak);
  table.conclude("time", "ten times the rows, growth of the time", {.each_at_most = 14});
  table.conclude("memory", "ten times the rows, growth of the peak memory", {.each_at_most = 11});
}

}  // namespace bench
