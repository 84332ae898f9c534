// Products, solves and scans across MPI ranks of one thread, against PETSc and MPI_Scan.
#include <fmt/format.h>

#include <optional>

#include <treadle/solve/solver.hpp>

#include "harness/table.hpp"
#include "peers/petsc_best.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

Contender asking(const std::string& name, Child& job, const std::string& request) {
  return {name, [&job, request] { return job.ask(request).front(); }};
}

}  // namespace

void ranks(const Settings& settings) {
  fmt::print("Milliseconds a product on as many ranks, with the matrix held by rows or columns\n");
  if (!has_mpi()) return;
  Table table;
  Petsc petsc;
  Child by_rows(on_ranks(settings.threads, kRanksProgram));
  Child by_columns(on_ranks(settings.threads, kRanksProgram));
  for (const std::string& file : settings.files) {
    by_rows.ask("rows " + file);
    by_columns.ask("columns " + file);
    std::vector contenders{asking("rows", by_rows, "multiply"),
                           asking("columns", by_columns, "multiply")};
    if (Petsc::installed()) {
      Child& job = petsc.job(settings.threads);
      job.ask("load " + file);
      contenders.push_back(asking("PETSc", job, "multiply"));
    }
    const auto seconds = race(contenders, settings.rounds);
    std::vector<Cell> row{{"rows", 1e3 * seconds.at("rows")},
                          {"columns", 1e3 * seconds.at("columns")},
                          {"PETSc", "absent"}};
    if (Petsc::installed()) {
      row.back().value = 1e3 * seconds.at("PETSc");
      row.push_back({"speed-up", seconds.at("PETSc") / seconds.at("rows")});
    }
    table.add(file, row);
  }
  table.conclude("speed-up", "product on ranks, speed-up over PETSc",
                 {.mean_at_least = 1.8, .each_at_least = 1.1});
}

void ranks_solve(const Settings& settings) {
  fmt::print("Seconds of a set-up and solve to 1e-8, on as many ranks of one thread\n");
  if (!has_mpi()) return;
  Table table;
  Petsc petsc;
  Child job(on_ranks(settings.threads, kRanksProgram));
  for (const std::string& file : settings.files) {
    const Problem problem(file);
    const std::vector<double> b = problem.random_rhs();
    std::vector<double> x(b.size());
    const auto on_threads = [&] {
      std::optional<treadle::Solver<double>> solver;
      const double seconds = seconds_of([&] {
        solver
            .emplace(problem.csr,
                     treadle::SolverOptions{.rtol = kSolvedAt, .threads = settings.threads})
            .solve(b, x);
      });
      problem.check_solution(b, x);
      return seconds;
    };
    job.ask("rows " + file);
    std::vector<Contender> contenders{{"ranks", [&] { return job.ask("solve").back(); }},
                                      {"threads", on_threads}};
    const auto peer = fastest_petsc_solver(petsc, problem, settings.threads);
    if (peer) contenders.push_back(*peer);
    const auto seconds = race(contenders, settings.rounds);
    std::vector<Cell> row{{"ranks", seconds.at("ranks")},
                          {"threads", seconds.at("threads")},
                          {"over threads", seconds.at("ranks") / seconds.at("threads")},
                          {"PETSc", "absent"}};
    if (peer) {
      row.back().value = seconds.at(peer->name);
      row.insert(row.end(),
                 {{"speed-up", seconds.at(peer->name) / seconds.at("ranks")}, {"by", peer->name}});
    }
    table.add(file, row);
  }
  table.conclude("speed-up", "solve on ranks, speed-up over the best of PETSc",
                 {.mean_at_least = 2.5});
  table.conclude("over threads", "solve on ranks, time over that of threads",
                 {.each_at_most = 1.3});
}

void across(const Settings& settings) {
  fmt::print("Milliseconds an element-wise sum scan across as many ranks\n");
  if (!has_mpi()) return;
  Child job(on_ranks(settings.threads, kRanksProgram));
  std::vector<Contender> contenders;
  for (const std::string who : {"Treadle", "tree", "hypercube", "MPI_Scan"}) {
    contenders.push_back(asking(who, job, "scan " + who));
  }
  const auto seconds = race(contenders, settings.rounds);
  std::vector<Cell> row;
  std::ranges::transform(contenders, std::back_inserter(row), [&](const Contender& each) {
    return Cell{each.name, 1e3 * seconds.at(each.name)};
  });
  row.push_back({"speed-up", seconds.at("MPI_Scan") / seconds.at("Treadle")});
  Table table("vector");
  table.add("8 MiB", row);
  table.conclude("speed-up", "scan across ranks, speed-up over MPI_Scan", {.each_at_least = 1});
}

}  // namespace bench
