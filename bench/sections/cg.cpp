// One iteration of conjugate gradients with Jacobi, against PETSc's.
#include <fmt/format.h>

#include <treadle/solve/solver.hpp>

#include "harness/operands.hpp"
#include "harness/table.hpp"
#include "peers/petsc.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

constexpr int kFew = 3;
constexpr int kMany = 23;

/// The difference of a long and a short solve leaves out all that is not an iteration.
template <class Solve>
Contender per_iteration(const std::string& name, Solve solve) {
  return {name, [solve] {
            solve(1);  // warms up
            const double few = solve(kFew);
            return (solve(kMany) - few) / (kMany - kFew);
          }};
}

/// Treadle's side, and the true residual that its last solve left.
struct Ours {
  Contender contender;
  std::function<double()> residual;
};

void add_race(const Problem& problem, const Ours& ours, Petsc& petsc, const Settings& settings,
              const std::string& file, Table& table) {
  std::vector contenders{ours.contender};
  std::vector<double> answer;
  if (Petsc::installed()) {
    Child& job = petsc.load(problem, settings.threads);
    contenders.push_back(per_iteration("PETSc", [&](int iterations) {
      answer = job.ask(fmt::format("cg {}", iterations));
      return answer.front();
    }));
  }
  const auto seconds = race(contenders, settings.rounds);
  std::vector<Cell> row{{"Treadle", 1e3 * seconds.at("Treadle")}, {"PETSc", "absent"}};
  if (Petsc::installed()) {
    // The same iterations from the same start must leave the same residual.
    const double residual = ours.residual();
    if (!(std::abs(residual - answer.back()) <= 1e-4 * answer.back())) {
      throw std::runtime_error(
          fmt::format("{}: residual {}, expected {}", file, residual, answer.back()));
    }
    row.back().value = 1e3 * seconds.at("PETSc");
    row.push_back({"speed-up", seconds.at("PETSc") / seconds.at("Treadle")});
  }
  table.add(file, row);
}

}  // namespace

void cg(const Settings& settings) {
  fmt::print("Milliseconds a Jacobi-CG iteration\n");
  Table table;
  Petsc petsc;
  for (const std::string& file : settings.files) {
    const Problem problem(file);
    Operands operands(problem.csr);
    const auto b = operands.x();
    const auto x = operands.y();
    const treadle::Solver<double> solver(problem.csr,
                                         {.method = treadle::Method::cg,
                                          .preconditioner = treadle::Preconditioner::jacobi,
                                          .rtol = kSolvedAt,
                                          .threads = settings.threads});
    const auto solve = [&](int iterations) {
      treadle::Report report;
      const auto go_on = [=](const auto& progress) { return progress.iterations < iterations; };
      const double seconds = seconds_of([&] { report = solver.solve(b, x, {.progress = go_on}); });
      if (report.iterations != iterations) throw std::runtime_error(file + ": " + report.message);
      return seconds;
    };
    add_race(problem, {per_iteration("Treadle", solve), [&] { return problem.residual(b, x); }},
             petsc, settings, file, table);
  }
  table.conclude("speed-up", "Jacobi-CG iteration, speed-up over PETSc", {.each_at_least = 1.8});
}

void cg_on_ranks(const Settings& settings) {
  fmt::print("Milliseconds a Jacobi-CG iteration on as many ranks\n");
  if (!has_mpi()) return;
  Table table;
  Petsc petsc;
  Child job(on_ranks(settings.threads, kRanksProgram));
  for (const std::string& file : settings.files) {
    job.ask("rows " + file);
    std::vector<double> answer;
    const auto solve = [&](int iterations) {
      answer = job.ask(fmt::format("cg {}", iterations));
      return answer.front();
    };
    add_race(Problem(file), {per_iteration("Treadle", solve), [&] { return answer.back(); }}, petsc,
             settings, file, table);
  }
  table.conclude("speed-up", "Jacobi-CG iteration on ranks, speed-up over PETSc",
                 {.each_at_least = 1.5});
}

}  // namespace bench
