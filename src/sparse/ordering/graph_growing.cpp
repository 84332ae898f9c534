#include "sparse/ordering/graph_growing.hpp"

#include <treadle/core/buffer.hpp>

#include "sparse/tuning.hpp"

namespace treadle::detail {

GraphGrower::GraphGrower(const Pattern& a, const PartLimits& limits)
    : a_(a), limits_(limits), marks_(a.rows) {}

void GraphGrower::jump_to(std::int32_t row) {
  frontier_ = {row};
  next_in_frontier_ = 0;
}

std::int32_t GraphGrower::next_seed() {
  for (; next_in_frontier_ < frontier_.size(); ++next_in_frontier_) {
    if (!is_taken(frontier_[next_in_frontier_])) return frontier_[next_in_frontier_];
  }
  while (next_in_order_ < a_.rows && is_taken(next_in_order_)) ++next_in_order_;
  return next_in_order_;
}

std::vector<std::int32_t> GraphGrower::grow() {
  constexpr std::int64_t kRowsAhead = 8;
  const Mark part = part_ += 2;
  Buffer<std::int32_t> queue(std::min(limits_.columns, a_.rows));
  std::int64_t taken = 0;
  std::int64_t queued = 0;
  std::int64_t entries = 0;
  std::int64_t columns = 0;
  const auto reach = [&](std::int32_t column, bool may_queue) {
    if (marks_[column] >= part) return;
    ++columns;
    if (may_queue && !is_taken(column)) queue[queued++] = column;
    marks_[column] = part | (marks_[column] & 1);
  };
  while (taken < limits_.rows) {
    if (taken == queued) {
      const std::int32_t seed = next_seed();
      if (seed == a_.rows || columns == limits_.columns) break;
      reach(seed, false);
      queue[queued++] = seed;
    }
    if (taken + 2 * kRowsAhead < queued) {
      prefetch(a_.offsets + queue[taken + 2 * kRowsAhead], 0);
      prefetch<2 * kCacheLine>(a_.columns + a_.offsets[queue[taken + kRowsAhead]], 0);
    }
    const std::int32_t row = queue[taken];
    const std::int64_t length = a_.length(row);
    entries += length;
    if (taken > 0 && (entries > limits_.entries || columns + length > limits_.columns)) break;
    marks_[row] |= 1;
    ++taken;
    // The neighbours of a hub are not near each other.
    for (const std::int32_t column : a_.columns_of(row)) reach(column, length < tuning::kHubLength);
  }
  frontier_.insert(frontier_.end(), queue.data() + taken, queue.data() + queued);
  return {queue.data(), queue.data() + taken};
}

}  // namespace treadle::detail
