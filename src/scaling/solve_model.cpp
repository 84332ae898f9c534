#include "scaling/solve_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dist/entry_spread.hpp"
#include "model/contention.hpp"
#include "precond/amg/level_rules.hpp"
#include "scaling/tuning.hpp"

namespace treadle::detail {
namespace {

/// The products with A of one visit to a level: in the two smoothers, and for the residual.
constexpr double kProductsPerVisit = 2 * tuning::kChebyshevSmoother.degree;
constexpr double kTransfersPerVisit = 2;

double work_of(const LevelOutline& level) {
  return level.entries + tuning::kEntriesPerRow * level.rows;
}

/// Of each level in a cycle.
std::vector<double> visits_of(std::span<const LevelOutline> levels) {
  std::vector<double> visits;
  double count = 1;
  SecondVisits second_visits(levels.front().entries);
  for (const LevelOutline& level : levels) {
    if (&level != &levels.back() && second_visits.includes(level.entries)) count *= 2;
    visits.push_back(count);
  }
  return visits;
}

/// What the seconds of one core are shared out by.
struct Work {
  explicit Work(std::span<const LevelOutline> levels)
      : iteration(tuning::kKrylovShare * work_of(levels.front())) {
    const std::vector<double> visits = visits_of(levels);
    for (std::size_t depth = 0; depth < levels.size(); ++depth) {
      setup += work_of(levels[depth]);
      iteration += visits[depth] * work_of(levels[depth]);
    }
  }

  double setup = 0;
  double iteration;
};

class MessageCosts {
 public:
  MessageCosts(const Network& network, int ranks)
      : network_(network), ranks_(ranks), rounds_(std::ceil(std::log2(ranks))) {}

  double sum() const { return rounds_ * (network_.link.latency + network_.gap); }

  /// Of a count for each rank.
  double all_to_all() const {
    return sum() + rounds_ * sizeof(std::int64_t) * ranks_ / (2 * network_.swap_bandwidth);
  }

  /// What a halo exchange adds to the work that goes on `meanwhile`.
  double exchange(double neighbours, double bytes, double meanwhile = 0) const {
    if (neighbours == 0) return 0;
    const double on_wire = network_.link.latency + bytes / network_.swap_bandwidth;
    return neighbours * network_.gap + on_wire - network_.overlap * std::min(on_wire, meanwhile);
  }

 private:
  Network network_;
  double ranks_;
  double rounds_;
};

struct PlacedLevel {
  int ranks;
  Cut cut;
};

EntrySpread spread_of(const LevelOutline& level, const Cut& cut) {
  return {level.entries, cut.all_cut_entries, cut.entries, cut.neighbours};
}

/// One process stops at a level that it can factor. Ranks go on, until one of them hardly notices
/// it.
std::vector<LevelOutline> levels_on_ranks(const SolveOutline& solve, int ranks) {
  std::vector<LevelOutline> levels = solve.levels;
  while (ranks > 1 &&
         !suits_one_rank(levels.back().rows, levels.back().entries, solve.matrix.entries / ranks)) {
    LevelOutline next = levels.back();
    const double length = tuning::kFurtherRowGrowth * next.entries / next.rows;
    next.rows /= tuning::kFurtherCoarsening;
    next.entries = next.rows * std::min(next.rows, length);
    next.in_runs = nullptr;
    levels.push_back(next);
  }
  return levels;
}

class SolveModel {
 public:
  SolveModel(const SolveOutline& solve, int ranks, const Machine& machine)
      : solve_(solve),
        levels_(levels_on_ranks(solve, ranks)),
        work_(solve.levels),
        ranks_(ranks),
        messages_(machine.network.value_or(Network()), ranks),
        given_(cut_of(solve.matrix, ranks)) {
    const double bytes = (solve.matrix.value_bytes + sizeof(std::int32_t)) * solve.matrix.entries;
    slowdown_ = machine.cores.front().product / Contention(machine, ranks, bytes).core().product;
    place_levels();
  }

  SolvePrediction prediction() const {
    SolvePrediction out{ranks_, setup(), cycles() * cycle()};
    out.solve_seconds += tuning::kSumsPerSolve * messages_.sum();
    for (const PlacedLevel& level : placed_) out.level_ranks.push_back(level.ranks);
    return out;
  }

 private:
  Cut cut_of(const LevelOutline& level, int parts) const {
    if (parts == 1) return {.entries = level.entries};
    return level.in_runs && !is_cut_by_cells_ ? level.in_runs(parts)
                                              : level.in_compact_parts(parts);
  }

  /// By the rules of `repartition` and `gathering`.
  void place_levels() {
    const EntrySpread given = spread_of(solve_.matrix, given_);
    const int paying = given.ranks_that_pay(ranks_);
    is_cut_by_cells_ = solve_.matrix.in_runs && given.cuts_too_much(solve_.matrix.rows / paying);
    is_repartitioned_ = is_cut_by_cells_ || 2 * paying <= ranks_;
    int count = is_repartitioned_ ? paying : ranks_;
    for (const LevelOutline& level : levels_) {
      Cut cut = cut_of(level, count);
      const bool is_slight =
          suits_one_rank(level.rows, level.entries, solve_.matrix.entries / ranks_);
      const int fewer = spread_of(level, cut).ranks_to_gather_on(count, is_slight ? 1 : count);
      if (!placed_.empty() && fewer < count) cut = cut_of(level, count = fewer);
      placed_.push_back({count, cut});
    }
  }

  /// The share of a level's work that its busiest rank does, with the other cores in its way.
  double share_of(const LevelOutline& level, const Cut& cut, double halo_rows) const {
    return slowdown_ * (cut.entries / level.entries + halo_rows * cut.halo / level.rows);
  }

  /// To bring so many bytes of a level from where the one above lies, or from the caller.
  double moving(std::size_t depth, double bytes) const {
    const int to = placed_[depth].ranks;
    const int from = depth == 0 ? ranks_ : placed_[depth - 1].ranks;
    if (depth == 0 ? !is_repartitioned_ : from == to) return 0;
    const double senders =
        std::max(static_cast<double>(from) / to, depth == 0 ? given_.neighbours : 1);
    return messages_.exchange(senders, bytes / to);
  }

  double cycles() const { return solve_.iterations * solve_.cycles_an_iteration; }

  /// With the method's own product and passes.
  double cycle() const {
    const double unit = solve_.solve_seconds / (cycles() * work_.iteration);
    const LevelOutline& a = solve_.matrix;
    const double own = unit * tuning::kKrylovShare * work_of(a) * share_of(a, given_, 1);
    double seconds = own + tuning::kSumsPerCycle * messages_.sum() +
                     messages_.exchange(given_.neighbours, a.value_bytes * given_.halo, own / 2);
    const std::vector<double> visits = visits_of(levels_);
    for (std::size_t depth = 0; depth < visits.size(); ++depth) {
      const LevelOutline& level = levels_[depth];
      const Cut& cut = placed_[depth].cut;
      const double computing = unit * work_of(level) * share_of(level, cut, 1);
      const double passes = kProductsPerVisit + kTransfersPerVisit;
      const auto exchange = [&](double values) {
        return messages_.exchange(cut.neighbours, level.value_bytes * values, computing / passes);
      };
      const double coarse_halo = depth + 1 < visits.size() ? placed_[depth + 1].cut.halo : 0;
      seconds += visits[depth] * (computing + kProductsPerVisit * exchange(cut.halo) +
                                  kTransfersPerVisit * exchange(std::min(cut.halo, coarse_halo)));
      seconds += (depth == 0 ? 1 : visits[depth - 1]) * kTransfersPerVisit *
                 moving(depth, level.value_bytes * level.rows);
    }
    return seconds;
  }

  /// All ranks grow cells, and the first alone bisects their graph again and again.
  double partitioning(double unit) const {
    const double parts = placed_.front().ranks;
    const double rows = solve_.matrix.rows;
    const double cells =
        std::clamp(tuning::kLeastCellsPerRank * parts, rows / tuning::kNodesPerCell, rows);
    return tuning::kPartitionShare * solve_.setup_seconds * slowdown_ / ranks_ +
           tuning::kExchangesPerPartition *
               (messages_.sum() + messages_.exchange(given_.neighbours, given_.halo)) +
           unit * tuning::kEntriesPerBisectedCell * cells * std::log2(parts);
  }

  double setup() const {
    if (ranks_ == 1) return solve_.setup_seconds;
    const double unit = tuning::kSetUpOnRanks * solve_.setup_seconds / work_.setup;
    double seconds = tuning::kSumsPerSetUp * messages_.sum();
    if (is_cut_by_cells_) seconds += partitioning(unit);
    for (std::size_t depth = 0; depth < placed_.size(); ++depth) {
      const LevelOutline& level = levels_[depth];
      const Cut& cut = placed_[depth].cut;
      seconds += unit * work_of(level) * share_of(level, cut, tuning::kRowsPerHaloRow) +
                 moving(depth, tuning::kBytesPerMovedEntry * level.entries);
      if (depth + 1 == placed_.size()) break;
      const double bytes = tuning::kBytesPerHaloEntry * cut.halo * level.entries / level.rows;
      seconds += tuning::kSumsPerLevel * messages_.sum() +
                 tuning::kAllToAllsPerLevel * messages_.all_to_all() +
                 tuning::kExchangesPerLevel *
                     messages_.exchange(cut.neighbours, bytes / tuning::kExchangesPerLevel);
    }
    return seconds;
  }

  const SolveOutline& solve_;
  std::vector<LevelOutline> levels_;
  Work work_;
  int ranks_;
  MessageCosts messages_;
  bool is_repartitioned_ = false;
  bool is_cut_by_cells_ = false;  // or else it stays in runs of rows
  Cut given_;                     // of the matrix, as the caller holds it
  double slowdown_ = 1;
  std::vector<PlacedLevel> placed_;
};

}  // namespace

SolveOutline resized(const SolveOutline& solve, double rows) {
  SolveOutline other{resized(solve.levels, rows)};
  other.matrix = other.levels.front();
  other.matrix.value_bytes = solve.matrix.value_bytes;
  const double growth =
      std::pow(tuning::kIterationsPerLevel, std::ssize(other.levels) - std::ssize(solve.levels));
  const Work before(solve.levels);
  const Work after(other.levels);
  other.iterations = solve.iterations * growth;
  other.cycles_an_iteration = solve.cycles_an_iteration;
  other.setup_seconds = solve.setup_seconds * after.setup / before.setup;
  other.solve_seconds = solve.solve_seconds * growth * after.iteration / before.iteration;
  return other;
}

SolvePrediction predict(const SolveOutline& solve, int ranks, const Machine& machine) {
  return SolveModel(solve, ranks, machine).prediction();
}

}  // namespace treadle::detail
