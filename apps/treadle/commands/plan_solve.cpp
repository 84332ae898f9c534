#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include <treadle/model/solve_planner.hpp>

#include "commands/solve_steps.hpp"
#include "output/files.hpp"
#include "output/plots.hpp"

namespace treadle::cli {
namespace {

std::string solve_advice(const SolvePlan& plan) {
  const SolvePrediction& best = plan.best();
  if (best.ranks == 1) return "use one rank";
  const double gain = plan.predictions.front().seconds() / best.seconds();
  std::string advice =
      fmt::format("{} ranks are {} times as fast as one, and {}", count_text(best.ranks),
                  gain < 100 ? fmt::format("{:.1f}", gain) : count_text(std::llround(gain)),
                  &best == &plan.predictions.back() ? "--ranks considers more" : "more do not pay");
  if (const int thrifty = plan.thrifty().ranks; thrifty < best.ranks)
    advice += fmt::format("; beyond {}, over half of their time is lost", count_text(thrifty));
  return advice;
}

void add_predictions(const SolvePlan& plan, Summary& summary) {
  summary.line("ranks", fmt::format("{:>9} {:>9} {:>11}  ranks of each level", "set-up", "solve",
                                    "efficiency"));
  std::vector<Summary::Record> records;
  for (const SolvePrediction& each : plan.predictions) {
    const double efficiency = plan.predictions.front().seconds() / (each.ranks * each.seconds());
    summary.line(count_text(each.ranks),
                 fmt::format("{:>9} {:>9} {:>10.0f}%  {}", seconds_text(each.setup_seconds),
                             seconds_text(each.solve_seconds), 100 * efficiency,
                             fmt::join(each.level_ranks, " ")));
    records.push_back({{"ranks", std::int64_t{each.ranks}},
                       {"setup_seconds", each.setup_seconds},
                       {"solve_seconds", each.solve_seconds},
                       {"efficiency", efficiency}});
  }
  summary.field("predictions", std::move(records));
}

std::vector<Curve> solve_curves(const SolvePlan& plan) {
  std::vector<Curve> curves{{"both"}, {"set-up"}, {"solve"}};
  for (const SolvePrediction& each : plan.predictions) {
    curves[0].points.emplace_back(each.ranks, each.seconds());
    curves[1].points.emplace_back(each.ranks, each.setup_seconds);
    curves[2].points.emplace_back(each.ranks, each.solve_seconds);
  }
  return curves;
}

}  // namespace

Status plan_solve(const MatrixFile<double>& matrix, const Machine& machine,
                  const Arguments& arguments, Summary& summary) {
  const SolveVectors given = read_solve_vectors(std::nullopt, size_of(matrix), arguments);
  SolvePlanOptions options{.max_ranks = arguments.ranks, .rtol = arguments.solver.rtol};
  if (arguments.forms.rows > 0) options.rows = std::llround(arguments.forms.rows);
  const auto predict = [&](const auto& a) {
    return predict_solves(a, machine, options, {.coordinates = {given.points, given.dimensions}});
  };
  const SolvePlan plan =
      with_name_in_errors(arguments.matrix, [&] { return std::visit(predict, matrix.csr); });

  const std::string basis = options.rows
                                ? fmt::format("extrapolated to {} rows", count_text(*options.rows))
                                : "predicted";
  std::vector<std::string> sizes;
  sizes.reserve(plan.level_rows.size());
  for (const std::int64_t rows : plan.level_rows) sizes.push_back(count_text(rows));
  summary.paragraph("multigrid", "",
                    fmt::format("{}: {} on levels of {} rows", basis,
                                count_text(plan.iterations, "iteration"), fmt::join(sizes, "; ")));
  add_predictions(plan, summary);
  const std::string advice = solve_advice(plan);
  summary.paragraph("advice", "", options.rows ? "by extrapolation, " + advice : advice);
  summary.field("extrapolated", options.rows.has_value());
  summary.field("levels", std::ssize(plan.level_rows));
  summary.field("iterations", plan.iterations);
  summary.field("best_ranks", std::int64_t{plan.best().ranks});
  summary.field("thrifty_ranks", std::int64_t{plan.thrifty().ranks});
  summary.field("advice", advice);
  if (!arguments.plot.empty()) {
    const std::string subtitle =
        fmt::format("{}: best on {}", basis, count_text(plan.best().ranks, "rank"));
    write_plot(scaling_plot(solve_curves(plan), "a solve", arguments.matrix, subtitle), arguments,
               summary);
  }
  return Status::done;
}

}  // namespace treadle::cli
