#include "sparse/formats/symmetric_chunks.hpp"

#include <bit>

#include "sparse/tuning.hpp"

namespace treadle::detail {

LowerEnvelope::LowerEnvelope(const Pattern& a, const Team& team) : entries_(a.nonzeros()) {
  const auto runs = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(
      std::clamp<std::int64_t>(entries_ / tuning::kEntriesPerChunk, 2, tuning::kMaxChunks)));
  bounds_ = split_rows(a, kMaxBlockSize, runs);
  lowest_.resize(runs);
  team.for_each(runs, [&](std::int64_t run) {
    // Bounds may yet move down to the start of a node.
    std::int64_t row = std::max<std::int64_t>(0, bounds_[run] - kMaxBlockSize);
    std::int64_t lowest = row;
    for (; row < bounds_[run + 1]; ++row) {
      if (a.length(row) > 0) lowest = std::min<std::int64_t>(lowest, a.columns[a.offsets[row]]);
    }
    lowest_[run] = static_cast<std::int32_t>(lowest);
  });
}

std::vector<SymmetricChunk> LowerEnvelope::merged(std::int64_t count, const Nodes& nodes) const {
  const auto node_at = [&](std::int64_t row) {
    return row == bounds_.back() ? nodes.count() : nodes.containing(static_cast<std::int32_t>(row));
  };
  const std::int64_t runs = std::ssize(lowest_) / count;
  std::vector<SymmetricChunk> result;
  for (std::int64_t c = 0; c < count; ++c) {
    const std::int64_t first = node_at(bounds_[c * runs]);
    const std::int64_t end = node_at(bounds_[(c + 1) * runs]);
    const std::int32_t lowest = std::ranges::min(std::span(lowest_).subspan(c * runs, runs));
    result.push_back({.first_node = first,
                      .end_node = end,
                      .first_row = nodes.start(first),
                      .end_row = nodes.start(end),
                      .first_buffered = nodes.block_start(nodes.containing(lowest)),
                      .end_buffered = nodes.start(first) + nodes.size() - 1,
                      .buffer_start = c == 0 ? 0 : result.back().buffer_end()});
  }
  return result;
}

std::vector<SymmetricChunk> LowerEnvelope::chunks(const Nodes& nodes) const {
  for (std::int64_t count = std::ssize(lowest_);; count /= 2) {
    auto result = merged(count, nodes);
    if (count <= tuning::kMinChunks ||
        result.back().buffer_end() <= entries_ / tuning::kEntriesPerBufferedRow) {
      return result;
    }
  }
}

}  // namespace treadle::detail
