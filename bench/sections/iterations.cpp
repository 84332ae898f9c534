// The iterations of each named method and preconditioner, against those of its counterpart.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include <treadle/solve/solver.hpp>

#include "harness/table.hpp"
#include "peers/petsc.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

using treadle::Method;
using treadle::Preconditioner;

constexpr int kMostIterations = 10'000;  // of a peer
constexpr int kRestart = 30;

struct Pairing {
  Method method;
  std::vector<Preconditioner> preconditioners;
};

std::vector<Pairing> pairings_for(const Problem& problem) {
  using enum Preconditioner;
  if (problem.csr.rows() != problem.csr.cols()) return {{Method::lsmr, {none, jacobi}}};
  const auto [symmetric, full_diagonal, positive_diagonal] = problem.traits();
  if (symmetric && !positive_diagonal) return {{Method::minres, {none, jacobi}}};
  if (symmetric) return {{Method::cg, {none, jacobi, sgs, ic0}}, {Method::minres, {jacobi, ic0}}};
  const auto all = full_diagonal ? std::vector{none, jacobi, sgs, ilu0} : std::vector{none, jacobi};
  return {{Method::gmres, all}, {Method::fgmres, {all.back()}}, {Method::bicgstab, all}};
}

std::string counterpart(Method method, Preconditioner preconditioner) {
  const std::map<Method, const char*> methods{
      {Method::cg, "cg"},
      {Method::minres, "minres -ksp_norm_type preconditioned -pc_jacobi_abs"},
      {Method::gmres, "gmres"},
      {Method::fgmres, "fgmres"},
      {Method::bicgstab, "bcgs"}};
  const std::map<Preconditioner, const char*> preconditioners{
      {Preconditioner::none, "none"},
      {Preconditioner::jacobi, "jacobi"},
      // At exactly 1, PETSc relaxes rows of equal pattern as blocks, which is another method.
      {Preconditioner::sgs, "sor -pc_sor_symmetric -pc_sor_omega 1.000000000000001"},
      {Preconditioner::ic0, "icc"},
      {Preconditioner::ilu0, "ilu"}};
  return fmt::format("-ksp_type {} -pc_type {} -ksp_gmres_restart {} -ksp_max_it {}",
                     methods.at(method), preconditioners.at(preconditioner), kRestart,
                     kMostIterations);
}

/// PETSc on one rank, or for least squares SciPy.
class Counterparts {
 public:
  /// 0 where the peer does not converge, and nothing where it is absent.
  std::optional<std::int64_t> iterations(const std::string& file, Method method,
                                         Preconditioner preconditioner) {
    if (method == Method::lsmr) {
      return scipy_.ask(fmt::format("{} {} {}", kMostIterations, name(preconditioner), file))[0];
    }
    if (!Petsc::installed()) return std::nullopt;
    if (std::exchange(loaded_, file) != file) petsc_.pose(1, file, "ones");
    const auto solved = petsc_.solve(1, counterpart(method, preconditioner));
    return solved ? solved->iterations : 0;
  }

 private:
  Child scipy_{{"python3", kScipyLsmr}};
  Petsc petsc_;
  std::string loaded_;
};

treadle::Report solve_by_name(const Problem& problem, const treadle::SolverOptions& options) {
  const std::vector<double> b = problem.row_sums();
  std::vector<double> x(problem.csr.cols());
  treadle::Report report = treadle::Solver<double>(problem.csr, options).solve(b, x);
  if (report.converged) problem.check_solution(b, x);
  return report;
}

/// Treadle may go on from there, until the equilibrated system is solved as well.
Cell first_crossing(const std::vector<double>& history) {
  const auto found = std::ranges::find_if(history, [](double r) { return r <= kSolvedAt; });
  if (found == history.end()) return {"estimate at 1e-8", fmt::format("{:>16}", "never")};
  return {"estimate at 1e-8", std::int64_t{found - history.begin()}};
}

}  // namespace

void iterations(const Settings& settings) {
  fmt::print(
      "Iterations to a true residual of 1e-8 for b = A times ones, where the peer gets there\n");
  Table table;
  Counterparts peers;
  for (const std::string& file : settings.files) {
    const Problem problem(file);
    for (const auto& [method, preconditioners] : pairings_for(problem)) {
      for (const Preconditioner preconditioner : preconditioners) {
        const auto theirs = peers.iterations(file, method, preconditioner);
        if (theirs == 0) continue;
        const auto report = solve_by_name(problem, {.method = method,
                                                    .preconditioner = preconditioner,
                                                    .rtol = kSolvedAt,
                                                    .max_iterations = 3 * kMostIterations,
                                                    .restart = kRestart,
                                                    .threads = settings.threads});
        const std::string pair = fmt::format("{} + {}", name(method), name(preconditioner));
        std::vector<Cell> row{
            {"method + preconditioner", pair}, {"Treadle", report.iterations}, {"peer", "absent"}};
        if (theirs) {
          const double ratio = report.converged ? static_cast<double>(report.iterations) / *theirs
                                                : std::numeric_limits<double>::infinity();
          row.back().value = *theirs;
          row.push_back({"ratio", ratio});
          table.note(matrix_name(file) + ", " + pair, "of a pair", ratio);
        }
        row.push_back(first_crossing(report.history));
        row.push_back({"reason", std::string(name(report.reason))});
        table.add(file, row);
      }
    }
  }
  table.conclude("of a pair", "iterations over the peer's", {.each_at_most = 1.2});
}

}  // namespace bench
