#include <treadle/model/planner.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include <treadle/core/error.hpp>

#include "model/block_cycles.hpp"
#include "model/tuning.hpp"
#include "sparse/csr/transpose.hpp"
#include "sparse/ordering/graph_orders.hpp"

namespace treadle {
namespace detail {
namespace {

/// Of a matrix in one layout.
struct Work {
  std::vector<RankLoad> loads;
  BlockCycles cycles;
  double value_bytes = 0;
  CoreSpeed core;
};

class Predictor {
 public:
  Predictor(const Work& work, const Machine& machine)
      : loads_(work.loads),
        cycles_(work.cycles),
        ranks_(static_cast<int>(loads_.size())),
        value_bytes_(work.value_bytes),
        core_(work.core),
        network_(machine.network.value_or(Network())) {
    for (const RankLoad& load : loads_) {
      entries_ += load.interior + load.border;
      most_entries_ = std::max(most_entries_, load.interior + load.border);
      rows_ += load.own_y;
      most_rows_ = std::max(most_rows_, load.own_y);
    }
  }

  double imbalance() const {
    return entries_ == 0 ? 1 : static_cast<double>(most_entries_ * ranks_) / entries_;
  }

  /// The interior is multiplied while x is fetched, or for a matrix held by columns, while y is
  /// summed. No sum is complete until the last border has been multiplied.
  void with_neighbours(Prediction& out) const {
    const bool by_columns = holds_columns(out.layout);
    std::vector<double> border_done(ranks_);
    for (int rank = 0; rank < ranks_; ++rank) {
      const Traffic& x = loads_[rank].x;
      border_done[rank] = halo_passes(x) + computing(cycles_.border[rank]) +
                          transfer(x, x.users, by_columns ? 0 : computing(cycles_.interior[rank]));
    }
    const double last_border = std::ranges::max(border_done);
    for (int rank = 0; rank < ranks_; ++rank) {
      const auto& [interior, border, own_y, x, y] = loads_[rank];
      const double meanwhile = by_columns ? computing(cycles_.interior[rank]) : 0;
      const double done = std::max(border_done[rank] + transfer(y, y.owners, meanwhile),
                                   y.users > 0 ? last_border + network_.link.latency : 0);
      out.seconds = std::max(out.seconds, done + halo_passes(y));
      out.volume += x.foreign + y.foreign;
      out.messages += x.owners + y.owners;
    }
  }

  void overlapped(Prediction& out) const {
    const int steps = ranks_ - 1;
    out.seconds = computing(cycles_.steps.front());
    for (const double block : std::span(cycles_.steps).subspan(1))
      out.seconds += side_by_side(swap(most_rows_), computing(block)) + adding(most_rows_);
    out.volume = steps * rows_;
    out.messages = std::int64_t{steps} * ranks_;
  }

  void replicated(Prediction& out) const {
    const auto core = static_cast<int>(std::bit_floor<unsigned>(ranks_));
    const int rounds = std::countr_zero<unsigned>(core);
    const double one_way = network_.link.seconds(value_bytes_ * rows_);
    double sending = rounds * swap(rows_);
    if (out.exchange == Exchange::alternating) sending = rounds * 2 * one_way;
    if (out.exchange == Exchange::ring)
      sending = (2 * core - 2) * one_way;  // core + core / 2 + ...
    const double folding = core < ranks_ ? 2 * one_way + adding(rows_) : 0;
    out.seconds = whole_columns() + sending + rounds * adding(rows_) + folding + adding(most_rows_);
    out.messages = rounds * core + 2 * (ranks_ - core);
    out.volume = out.messages * rows_;
  }

  /// As libraries do it for long vectors: halving to scatter the sums, and doubling to gather them.
  void allreduce(Prediction& out) const {
    const double rounds = std::ceil(std::log2(ranks_));
    const double moved = static_cast<double>(rows_) * (ranks_ - 1) / ranks_;
    out.seconds = whole_columns() + 2 * rounds * network_.link.latency +
                  2 * moved * value_bytes_ / network_.swap_bandwidth + adding(moved + most_rows_);
    out.messages = 2 * static_cast<std::int64_t>(rounds) * ranks_;
    out.volume = 2 * rows_ * (ranks_ - 1);
  }

 private:
  /// Starting a message keeps the core busy, while earlier ones are already on their way.
  double transfer(const Traffic& traffic, std::int64_t sends, double meanwhile) const {
    if (traffic.owners + traffic.users == 0) return meanwhile;
    const auto [less, more] = std::minmax(traffic.foreign, traffic.served);
    const double on_wire =
        value_bytes_ * (less / network_.swap_bandwidth + (more - less) / network_.link.bandwidth);
    const double starting = std::max<double>(0, sends - 1) * network_.gap;
    const double hidden =
        std::min(on_wire + network_.link.latency, meanwhile + std::min(on_wire, starting));
    return network_.link.latency + on_wire + starting + meanwhile - network_.overlap * hidden;
  }

  double side_by_side(double sending, double computing) const {
    return sending + computing - network_.overlap * std::min(sending, computing);
  }

  double swap(double values) const {
    return network_.link.latency + value_bytes_ * values / network_.swap_bandwidth;
  }
  double adding(double values) const {
    return kPassesPerSum * value_bytes_ * values / core_.memory;
  }

  double halo_passes(const Traffic& traffic) const {
    const std::int64_t values = traffic.halo - traffic.foreign + traffic.served;
    return kPassesPerHaloValue * value_bytes_ * values / core_.memory;
  }
  double computing(double cycles) const { return cycles / core_.product; }
  double whole_columns() const { return computing(cycles_.whole_columns); }

  std::span<const RankLoad> loads_;
  const BlockCycles& cycles_;
  int ranks_;
  double value_bytes_;
  CoreSpeed core_;
  Network network_;
  std::int64_t entries_ = 0;
  std::int64_t most_entries_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t most_rows_ = 0;
};

/// The time of a product on ranks of one thread: that of the slowest.
Prediction predict(const Work& work, Layout layout, Exchange exchange, const Machine& machine) {
  const Predictor predictor(work, machine);
  Prediction out{layout, exchange, static_cast<int>(work.loads.size())};
  out.imbalance = predictor.imbalance();
  if (exchange == Exchange::neighbours) {
    predictor.with_neighbours(out);
  } else if (exchange == Exchange::overlapped) {
    predictor.overlapped(out);
  } else if (exchange == Exchange::allreduce) {
    predictor.allreduce(out);
  } else {
    predictor.replicated(out);
  }
  return out;
}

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
    const Contention contention(
        machine, ranks, (sizeof(T) + sizeof(std::int32_t)) * static_cast<double>(rows.nonzeros()));
    std::vector<Work> work(layouts.size());
    team_for(rows, team).as_they_come(std::ssize(layouts), [&](std::int64_t i) {
      if (layouts[i] == Layout::graph && a.rows() != a.cols()) return;
      const Placement placement = placement_for(layouts[i], counts, ranks);
      const auto loads = loads_of(rows, columns, placement, Grid(layouts[i], ranks));
      work[i] = {loads, block_cycles_of(rows, placement, layouts[i], loads, contention), sizeof(T),
                 contention.core()};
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
