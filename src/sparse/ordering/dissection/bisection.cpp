#include "sparse/ordering/dissection/bisection.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sparse/ordering/dissection/tuning.hpp"

namespace treadle::detail::dissection {
namespace {

/// A binary heap of nodes whose gains only rise. Of equal gains, the one set last comes first.
class GainQueue {
 public:
  explicit GainQueue(int nodes) : places_(nodes) {}

  bool empty() const { return heap_.empty(); }
  void clear() {
    heap_.clear();
    clock_ = 0;
  }

  void push(int node, int gain) {
    heap_.emplace_back();
    sift_up(std::ssize(heap_) - 1, {key_of(gain), node});
  }

  void raise(int node, int amount) {
    const int at = places_[node];
    sift_up(at, {key_of((heap_[at].key >> 32) + amount), node});
  }

  int pop() {
    const int top = heap_.front().node;
    const Entry last = heap_.back();
    heap_.pop_back();
    const auto size = std::ssize(heap_);
    std::int64_t at = 0;
    for (std::int64_t child = 1; child < size; child = 2 * at + 1) {
      child += child + 1 < size && heap_[child + 1].key > heap_[child].key ? 1 : 0;
      put(std::exchange(at, child), heap_[child]);
    }
    if (size > 0) sift_up(at, last);
    return top;
  }

 private:
  struct Entry {
    std::int64_t key;
    int node;
  };

  std::int64_t key_of(std::int64_t gain) { return gain << 32 | ++clock_; }

  void put(std::int64_t at, Entry entry) {
    heap_[at] = entry;
    places_[entry.node] = static_cast<int>(at);
  }

  void sift_up(std::int64_t at, Entry entry) {
    for (; at > 0 && heap_[(at - 1) / 2].key < entry.key; at = (at - 1) / 2)
      put(at, heap_[(at - 1) / 2]);
    put(at, entry);
  }

  std::vector<Entry> heap_;
  Buffer<int> places_;
  std::uint32_t clock_ = 0;
};

/// Fiduccia and Mattheyses's refinement, for a vertex separator and one side at a time. A node that
/// leaves the separator for that side pulls its neighbours on the other side into it.
class Refiner {
 public:
  Refiner(const Level& level, Bisection& bisection)
      : level_(level), now_(bisection), queue_(level.size()) {}

  /// Starts with all on the right, and grows the left from a seed, or from one in each component.
  void grow(int seed) {
    now_ = {std::vector(level_.size(), kRight)};
    for (const Level::Node& node : level_.nodes) now_.weights[kRight] += node.weight;
    begin_pass(kLeft);
    while (has_room()) {
      if (queue_.empty()) {
        while (now_.sides[seed] != kRight) seed = (seed + 1) % level_.size();
        pull(seed);
      }
      move(queue_.pop());
    }
    end_pass();
  }

  void refine() {
    Side to = now_.weights[kLeft] < now_.weights[kRight] ? kLeft : kRight;
    for (int pass = 0, idle = 0; pass < tuning::kRefinementPasses && idle < 2; ++pass, to = from_) {
      const auto patience = std::min<std::int64_t>(
          tuning::kMostIdleMoves, tuning::kLeastIdleMoves + std::ssize(now_.separator));
      const double before = now_.cost();
      begin_pass(to);
      while (!queue_.empty() && has_room() && idle_moves_ < patience) move(queue_.pop());
      end_pass();
      idle = now_.cost() < tuning::kWorthwhilePass * before ? 0 : idle + 1;
    }
  }

 private:
  int weight(int v) const { return level_.nodes[v].weight; }
  bool has_room() const {
    return now_.weights[from_] > tuning::kLeastSearchedBalance * now_.weights[to_];
  }

  void begin_pass(Side to) {
    to_ = to;
    from_ = to == kLeft ? kRight : kLeft;
    queue_.clear();
    for (const int v : now_.separator) {
      int gain = weight(v);
      for (const int u : level_.neighbours(v)) gain -= weight(u) * (now_.sides[u] == from_ ? 1 : 0);
      queue_.push(v, gain);
    }
    log_.clear();
    mark_best();
  }

  void mark_best() {
    best_weights_ = now_.weights;
    best_cost_ = now_.cost();
    best_steps_ = log_.size();
    idle_moves_ = 0;
  }

  void put(int v, Side side) {
    now_.weights[now_.sides[v]] -= weight(v);
    now_.weights[side] += weight(v);
    now_.sides[v] = side;
    log_.push_back(v);
  }

  void move(int v) {
    put(v, to_);
    for (const int u : level_.neighbours(v)) {
      if (now_.sides[u] == from_) pull(u);
    }
    ++idle_moves_;
    if (now_.cost() < best_cost_) mark_best();
  }

  void pull(int v) {
    put(v, kSeparator);
    int gain = weight(v);
    for (const int u : level_.neighbours(v)) {
      gain -= weight(u) * (now_.sides[u] == from_ ? 1 : 0);
      if (now_.sides[u] == kSeparator) queue_.raise(u, weight(v));
    }
    queue_.push(v, gain);
  }

  /// Takes back the steps since the best bisection.
  void end_pass() {
    for (; log_.size() > best_steps_; log_.pop_back()) {
      Side& side = now_.sides[log_.back()];
      side = side == kSeparator ? from_ : kSeparator;
    }
    now_.weights = best_weights_;
    now_.separator.insert(now_.separator.end(), log_.begin(), log_.end());
    std::erase_if(now_.separator, [&](int v) { return now_.sides[v] != kSeparator; });
  }

  const Level& level_;
  Bisection& now_;
  GainQueue queue_;
  Side to_ = kLeft;
  Side from_ = kRight;
  std::vector<int> log_;  // the nodes as they changed sides in this pass
  Weights best_weights_{};
  double best_cost_ = 0;
  std::size_t best_steps_ = 0;
  int idle_moves_ = 0;
};

Bisection project(const Bisection& coarse, const Level& fine) {
  Bisection projected{std::vector<Side>(fine.size()), {}, coarse.weights};
  for (int v = 0; v < fine.size(); ++v) {
    projected.sides[v] = coarse.sides[fine.nodes[v].parent];
    if (projected.sides[v] == kSeparator) projected.separator.push_back(v);
  }
  return projected;
}

}  // namespace

double cost_of(const Weights& weights) {
  const double less = std::min(weights[kLeft], weights[kRight]);
  const double more = std::max(weights[kLeft], weights[kRight]);
  const double cost = (weights[kSeparator] + 0.5) / ((less + 1e-3) * (more + 1e-3));
  return less > tuning::kLopsidedBalance * more ? cost : 1e6 * cost;
}

Bisection bisect(const Hierarchy& levels, const Team& whole_team) {
  const Team team = whole_team.sized_for(levels.front().edges.size());
  const auto tries_on = [&](const Level& level) {
    const double tries = std::sqrt(levels.front().size() / static_cast<double>(level.size()));
    return static_cast<std::size_t>(std::clamp(tries, 1.0, tuning::kMostBisections));
  };
  std::vector<Bisection> tries(std::max<std::size_t>(2, tries_on(levels.back())));
  for (auto level = levels.rbegin(); level != levels.rend(); ++level) {
    team.for_each(std::ssize(tries), [&](std::int64_t k) {
      Refiner refiner(*level, tries[k]);
      if (level == levels.rbegin()) {
        refiner.grow(static_cast<int>(k * level->size() / std::ssize(tries)));
      } else {
        tries[k] = project(tries[k], *level);
      }
      refiner.refine();
    });
    std::ranges::stable_sort(tries, {}, &Bisection::cost);
    tries.erase(std::ranges::unique(tries, {}, &Bisection::cost).begin(), tries.end());
    if (level + 1 != levels.rend()) tries.resize(std::min(tries.size(), tries_on(level[1])));
  }
  Bisection& best = tries.front();
  if (best.weights[kSeparator] >= tuning::kLeastFlowSeparator) {
    for (int round = 0; round < tuning::kFlowRounds && refine_by_flow(levels.front(), best);
         ++round)
      Refiner(levels.front(), best).refine();
  }
  return std::move(best);
}

}  // namespace treadle::detail::dissection
