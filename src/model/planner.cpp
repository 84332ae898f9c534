#include <treadle/model/planner.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <treadle/core/error.hpp>

#include "model/prediction.hpp"
#include "model/tuning.hpp"
#include "sparse/csr/transpose.hpp"
#include "sparse/ordering/graph_orders.hpp"

namespace treadle {
namespace detail {
namespace {

std::vector<double> run_weights(const Pattern& lines, std::int64_t run) {
  std::vector<double> entries(ceil_div(lines.rows, run));
  for (std::int64_t i = 0; i < lines.rows; ++i)
    entries[i / run] += static_cast<double>(lines.length(i));
  return entries;
}

std::vector<int> rank_counts(const Pattern& a, int least, int most) {
  if (most < 1 || most > kMostPlannedRanks) {
    throw Error(fmt::format("ranks must be from 1 to {}, not {}", kMostPlannedRanks, most));
  }
  if (least < 1 || least > most) {
    throw Error(fmt::format("min_ranks must be from 1 to {}, not {}", most, least));
  }
  const int wanted = std::min(most, kMostConsecutiveRanks);
  const int consecutive =
      static_cast<double>(a.nonzeros() + a.rows) * wanted <= kMostCountedEntries ? wanted : 1;
  std::vector<int> counts{least};
  for (int ranks = 1; counts.back() < most; ranks += ranks < consecutive ? 1 : ranks) {
    if (ranks > least) counts.push_back(std::min(ranks, most));
  }
  return counts;
}

void check_machine(const Machine& machine) {
  const auto [link, swap_bandwidth, gap, overlap] = machine.network.value_or(Network());
  const auto runs = [](CoreSpeed core) { return core.product > 0 && core.memory > 0; };
  const bool is_valid = !machine.cores.empty() && std::ranges::all_of(machine.cores, runs) &&
                        link.bandwidth > 0 && swap_bandwidth > 0 && link.latency >= 0 && gap >= 0 &&
                        0 <= overlap && overlap <= 1;
  if (!is_valid) {
    throw Error(
        "a machine needs a core, speeds above 0, times of 0 or more, and an overlap from 0 to 1");
  }
}

}  // namespace
}  // namespace detail

template <Scalar T>
std::vector<Prediction> predict_products(const Csr<T>& a, const Machine& machine,
                                         const PlanOptions& options) {
  using namespace detail;
  check_machine(machine);
  const Team team(options.threads);
  const Rows<T> rows = rows_of(a);
  const std::vector<int> considered = rank_counts(rows, options.min_ranks, options.max_ranks);
  const Csr<T> transposed = transpose(rows, team);
  const Pattern columns = rows_of(transposed);
  const EntryCounts counts{
      .rows = a.rows(),
      .cols = a.cols(),
      .in_rows = [&](std::int64_t run) { return run_weights(rows, run); },
      .in_cols = [&](std::int64_t run) { return run_weights(columns, run); },
      .parts = [&](int ranks) { return partition(rows, columns, ranks, team); }};

  std::vector<Prediction> predictions;
  for (double done = 0; const int ranks : considered) {
    const std::span layouts = treadle::layouts().first(ranks == 1 ? 1 : treadle::layouts().size());
    std::vector<Work> work(layouts.size());
    team_for(rows, team).as_they_come(std::ssize(layouts), [&](std::int64_t i) {
      if (layouts[i] == Layout::graph && a.rows() != a.cols()) return;
      const Placement placement = placement_for(layouts[i], counts, ranks);
      const auto loads = loads_of(rows, columns, placement, Grid(layouts[i], ranks));
      work[i] = {loads, block_cycles_of(rows, placement, layouts[i], loads), sizeof(T)};
    });
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      for (const Exchange exchange : exchanges()) {
        if (work[i].loads.empty() || !serves(exchange, layouts[i])) continue;
        predictions.push_back(predict(work[i], layouts[i], exchange, machine));
      }
    }
    if (options.progress) options.progress(++done / static_cast<double>(considered.size()));
  }
  return predictions;
}

const Prediction& best_of(std::span<const Prediction> predictions) {
  if (predictions.empty()) throw Error("there is no prediction to choose from");
  const auto fastest = std::ranges::min_element(predictions, {}, &Prediction::seconds);
  const double close = std::max(detail::kCloseToFastest * fastest->seconds,
                                fastest->seconds + detail::kLeastSavedSeconds);
  return *std::find_if(predictions.begin(), fastest,
                       [&](const Prediction& each) { return each.seconds <= close; });
}

TREADLE_INSTANTIATE_FUNCTION(predict_products);

}  // namespace treadle
