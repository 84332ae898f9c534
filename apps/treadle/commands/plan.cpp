#include <fmt/core.h>

#include <algorithm>

#include <treadle/io/machine_file.hpp>
#include <treadle/model/planner.hpp>

#include "commands/commands.hpp"
#include "output/files.hpp"
#include "output/plots.hpp"

namespace treadle::cli {
namespace {

std::string strategy_text(const Prediction& prediction) {
  std::string layout(name(prediction.layout));
  if (prediction.exchange == Exchange::neighbours) return layout;
  return fmt::format("{}, {}", layout, name(prediction.exchange));
}

std::string advice_for(int ranks, int most_ranks, double gain, const std::string& strategy) {
  if (ranks == 1) return "use one rank";
  return fmt::format("use {} ranks ({}), which are {:.1f} times as fast as one{}", ranks, strategy,
                     gain, ranks == most_ranks ? "; --ranks considers more" : "");
}

void add_row(const Prediction& each, const std::string& label, Summary& summary) {
  summary.line(label, fmt::format("{:>9} {:>14} {:>9} {:>9.2f}  {}", seconds_text(each.seconds),
                                  count_text(each.volume), count_text(each.messages),
                                  each.imbalance, strategy_text(each)));
}

/// The best layout and exchange for each count, and then all of them for the best count beyond one.
void add_tables(std::span<const Prediction> predictions, Summary& summary) {
  const auto heading = [&](std::string_view label) {
    summary.line(label, fmt::format("{:>9} {:>14} {:>9} {:>9}  layout", "product", "values sent",
                                    "messages", "imbalance"));
  };
  const auto on = [&](int ranks) {
    return std::span(std::ranges::equal_range(predictions, ranks, {}, &Prediction::ranks));
  };
  heading("ranks");
  for (auto rest = predictions; !rest.empty(); rest = rest.subspan(on(rest[0].ranks).size())) {
    add_row(best_of(on(rest[0].ranks)), count_text(rest[0].ranks), summary);
  }
  if (predictions.size() == 1) return;
  const int ranks = best_of(predictions.subspan(1)).ranks;
  heading(fmt::format("on {}", ranks));
  for (const Prediction& each : on(ranks)) add_row(each, "", summary);
}

Summary::Record record_of(const Prediction& each) {
  return {{"layout", std::string(name(each.layout))},
          {"exchange", std::string(name(each.exchange))},
          {"ranks", std::int64_t{each.ranks}},
          {"volume", each.volume},
          {"messages", each.messages},
          {"imbalance", each.imbalance},
          {"seconds", each.seconds}};
}

/// One for each layout and exchange, in order of appearance. All start from the time of one rank.
std::vector<Curve> curves_of(std::span<const Prediction> predictions) {
  std::vector<Curve> curves;
  for (const Prediction& each : predictions) {
    if (each.layout == Layout::cyclic_columns && each.exchange != Exchange::neighbours) continue;
    auto found = std::ranges::find(curves, strategy_text(each), &Curve::name);
    if (found == curves.end())
      found = curves.insert(found, {strategy_text(each), {{1, predictions[0].seconds}}});
    if (each.ranks > 1) found->points.emplace_back(each.ranks, each.seconds);
  }
  return curves;
}

}  // namespace

Status plan(const MatrixFile<double>& matrix, const Arguments& arguments, Summary& summary) {
  const Machine machine = arguments.machine.empty() ? Machine() : read_machine(arguments.machine);
  summary.line("machine",
               arguments.machine.empty()
                   ? "a typical one; 'treadle calibrate' measures yours"
                   : arguments.machine + (machine.network ? "" : ", with a typical network"));
  if (arguments.plans_solve) return plan_solve(matrix, machine, arguments, summary);
  ProgressBar bar("Planning");
  const auto draw = [&](double done) {
    if (bar.is_due()) bar.draw(done);
  };
  const PlanOptions options{
      .max_ranks = arguments.ranks, .threads = arguments.threads, .progress = draw};
  const std::vector<Prediction> predictions =
      std::visit([&](const auto& a) { return predict_products(a, machine, options); }, matrix.csr);
  const Prediction& best = best_of(predictions);
  const std::string advice = advice_for(best.ranks, arguments.ranks,
                                        predictions[0].seconds / best.seconds, strategy_text(best));

  add_tables(predictions, summary);
  summary.line("advice", advice);
  summary.field("best_ranks", std::int64_t{best.ranks});
  summary.field("best_layout", std::string(name(best.layout)));
  summary.field("best_exchange", std::string(name(best.exchange)));
  summary.field("advice", advice);
  std::vector<Summary::Record> records(predictions.size());
  std::ranges::transform(predictions, records.begin(), record_of);
  summary.field("predictions", std::move(records));
  if (!arguments.plot.empty()) {
    write_plot(
        scaling_plot(curves_of(predictions), "a product", arguments.matrix, "predicted: " + advice),
        arguments, summary);
  }
  return Status::done;
}

Status plan_by_formulas(const Arguments& arguments, Summary& summary) {
  const ClosedForms& forms = arguments.forms;
  std::vector<Curve> curves{{"replicated"}, {"distributed"}};
  std::vector<Summary::Record> records;
  struct {
    int ranks;
    double seconds;
    std::string vectors;
  } best{1, forms.computing(1)};
  for (int ranks = 1; ranks <= arguments.ranks; ++ranks) {
    curves[0].points.emplace_back(ranks, forms.replicated(ranks));
    curves[1].points.emplace_back(ranks, forms.distributed(ranks));
    for (const auto& [vectors, points] : curves) {
      const double seconds = points.back().second;
      records.push_back(
          {{"vectors", vectors}, {"ranks", std::int64_t{ranks}}, {"seconds", seconds}});
      if (seconds < best.seconds) best = {ranks, seconds, vectors + " vectors"};
    }
  }
  const std::string advice =
      advice_for(best.ranks, arguments.ranks, forms.computing(1) / best.seconds, best.vectors);

  summary.line("one rank", seconds_text(forms.computing(1)) + " a product");
  summary.line("optimum",
               fmt::format("{:.2f} ranks, with replicated vectors", forms.optimal_ranks()));
  summary.line("break-even", fmt::format("{:.3g} entries a column, with distributed vectors",
                                         forms.break_even_per_column()));
  summary.line("advice", advice);
  summary.field("optimal_ranks", forms.optimal_ranks());
  summary.field("break_even_per_column", forms.break_even_per_column());
  summary.field("best_ranks", std::int64_t{best.ranks});
  summary.field("advice", advice);
  summary.field("predictions", std::move(records));
  if (!arguments.plot.empty()) {
    const std::string title =
        fmt::format("{:g} rows, {:g} entries a column", forms.rows, forms.per_column);
    write_plot(scaling_plot(curves, "a product", title, "by the closed forms: " + advice),
               arguments, summary);
  }
  return Status::done;
}

}  // namespace treadle::cli
