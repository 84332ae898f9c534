#include "model/planner.hpp"

#include <algorithm>

#include "sparse/csr/transpose.hpp"
#include "sparse/ordering/graph_orders.hpp"

namespace treadle::detail {
namespace {

// Entries times rank counts that take some seconds to count and to partition.
constexpr double kMostCountedEntries = 3e7;
constexpr int kMostConsecutiveRanks = 64;
constexpr double kCloseToFastest = 1.05;
// A call costs about this, whatever it multiplies.
constexpr double kLeastSavedSeconds = 2e-7;

std::vector<double> run_weights(const Pattern& lines, std::int64_t run) {
  std::vector<double> entries(ceil_div(lines.rows, run));
  for (std::int64_t i = 0; i < lines.rows; ++i)
    entries[i / run] += static_cast<double>(lines.length(i));
  return entries;
}

}  // namespace

std::vector<int> rank_counts_for(const Pattern& a, int most) {
  const int wanted = std::min(most, kMostConsecutiveRanks);
  const int consecutive =
      static_cast<double>(a.nonzeros() + a.rows) * wanted <= kMostCountedEntries ? wanted : 1;
  std::vector<int> counts;
  for (int ranks = 1; ranks < most; ranks += ranks < consecutive ? 1 : ranks) {
    counts.push_back(ranks);
  }
  counts.push_back(most);
  return counts;
}

template <Scalar T>
std::vector<Prediction> predictions_for(const Csr<T>& a, std::span<const int> rank_counts,
                                        const Machine& machine, const Team& team,
                                        const std::function<void(double)>& progress) {
  const Rows<T> rows = rows_of(a);
  const Csr<T> transposed = transpose(rows, team);
  const Pattern columns = rows_of(transposed);
  const EntryCounts counts{
      .rows = a.rows(),
      .cols = a.cols(),
      .in_rows = [&](std::int64_t run) { return run_weights(rows, run); },
      .in_cols = [&](std::int64_t run) { return run_weights(columns, run); },
      .parts = [&](int ranks) { return partition(rows, columns, ranks, team); }};

  std::vector<Prediction> predictions;
  for (const int& ranks : rank_counts) {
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
    progress(static_cast<double>(&ranks - rank_counts.data() + 1) /
             static_cast<double>(rank_counts.size()));
  }
  return predictions;
}

const Prediction& best_of(std::span<const Prediction> predictions) {
  const double least = std::ranges::min(predictions, {}, &Prediction::seconds).seconds;
  const double close = std::max(kCloseToFastest * least, least + kLeastSavedSeconds);
  return *std::ranges::find_if(predictions,
                               [&](const Prediction& each) { return each.seconds <= close; });
}

#define TREADLE_INSTANTIATE(T)                                                          \
  template std::vector<Prediction> predictions_for(const Csr<T>&, std::span<const int>, \
                                                   const Machine&, const Team&,         \
                                                   const std::function<void(double)>&);
TREADLE_INSTANTIATE(double)
TREADLE_INSTANTIATE(std::complex<double>)

}  // namespace treadle::detail
