#include <treadle/model/solve_planner.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/timing.hpp"
#include "model/contention.hpp"
#include "model/tuning.hpp"
#include "scaling/solve_model.hpp"
#include "solve/solver_core.hpp"

namespace treadle {
namespace detail {
namespace {

/// A times a ramp from 1 to 2, so that a singular system has a solution too.
template <Scalar T>
std::vector<T> typical_b(const Rows<T>& a) {
  std::vector<T> b(a.rows);
  for (std::int64_t i = 0; i < a.rows; ++i) {
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
      b[i] += a.values[k] * (1 + static_cast<Real<T>>(a.columns[k]) / static_cast<Real<T>>(a.cols));
  }
  return b;
}

template <Scalar T>
SolveOutline measure_solve(const Rows<T>& a, std::optional<double> rtol,
                           const SolverHints<T>& hints) {
  const std::vector<T> b = typical_b(a);
  std::vector<T> x(a.cols);
  std::unique_ptr<SolverCore<T>> solver;
  Report report;
  SolveOutline solve;
  solve.setup_seconds = seconds_taken([&] {
    solver = std::make_unique<SolverCore<T>>(
        DistCsr<T>(a),
        SolverOptions{.preconditioner = Preconditioner::amg, .rtol = rtol, .threads = 1}, hints);
  });
  solve.solve_seconds = seconds_taken([&] { report = solver->solve(b, x, {}); });
  if (report.converged && report.iterations > 0) {
    solver->show_levels(
        [&](const Pattern& level, int bytes) { solve.levels.push_back(outline_of(level, bytes)); });
  }
  if (solve.levels.empty()) {
    throw Error("only a solve by multigrid can be planned, and here it has " +
                (report.converged ? "nothing to do" : "failed: " + report.message));
  }
  solve.matrix = outline_of(a, sizeof(T));
  solve.iterations = static_cast<double>(report.iterations);
  solve.cycles_an_iteration = report.method == Method::bicgstab ? 2 : 1;
  return solve;
}

}  // namespace
}  // namespace detail

const SolvePrediction& SolvePlan::best() const {
  if (predictions.empty()) throw Error("there is no prediction to choose from");
  const double close = detail::kCloseToFastest *
                       std::ranges::min(predictions, {}, &SolvePrediction::seconds).seconds();
  return *std::ranges::find_if(predictions,
                               [&](const auto& each) { return each.seconds() <= close; });
}

const SolvePrediction& SolvePlan::thrifty() const {
  const SolvePrediction* each = &best();
  while (each->ranks * each->seconds() > 2 * predictions.front().seconds()) --each;
  return *each;
}

template <Scalar T>
SolvePlan predict_solves(const Csr<T>& a, const Machine& machine, const SolvePlanOptions& options,
                         const SolverHints<T>& hints) {
  using namespace detail;
  check_machine(machine);
  if (options.max_ranks < 1 || options.max_ranks > kMostRanksOfASolve) {
    throw Error(
        fmt::format("ranks must be from 1 to {}, not {}", kMostRanksOfASolve, options.max_ranks));
  }
  if (options.rows && *options.rows < 1)
    throw Error(fmt::format("rows must be 1 or more, not {}", *options.rows));
  SolveOutline solve = measure_solve(rows_of(a), options.rtol, hints);
  if (options.rows) solve = resized(solve, static_cast<double>(*options.rows));

  SolvePlan plan{.iterations = std::llround(solve.iterations)};
  for (const LevelOutline& level : solve.levels)
    plan.level_rows.push_back(std::llround(level.rows));
  for (int ranks = 1; ranks < 2 * options.max_ranks; ranks *= 2)
    plan.predictions.push_back(predict(solve, std::min(ranks, options.max_ranks), machine));
  return plan;
}

TREADLE_INSTANTIATE_FUNCTION(predict_solves);

}  // namespace treadle
