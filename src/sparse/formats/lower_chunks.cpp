#include "sparse/formats/lower_chunks.hpp"

#include <bit>

#include "sparse/formats/block_pattern.hpp"

namespace treadle::detail {
namespace {

constexpr std::int64_t kEntriesPerChunk = 1 << 16;
constexpr std::int64_t kMaxChunks = 256;
// A large matrix keeps this many chunks whatever they spill, so that it can still use many threads.
constexpr std::int64_t kMinChunks = 16;
// A spilled row moves about as many bytes as four entries.
constexpr std::int64_t kEntriesPerSpilledRow = 128;

}  // namespace

LowerReach::LowerReach(const Pattern& a, const Team& team) : entries_(a.nonzeros()) {
  const auto runs = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(
      std::clamp<std::int64_t>(entries_ / kEntriesPerChunk, 2, kMaxChunks)));
  bounds_ = split_rows(a, kMaxBlockSize, runs);
  lowest_.resize(runs);
  team.for_each(runs, [&](std::int64_t run) {
    // Bounds may yet move down to the start of a block.
    std::int64_t row = std::max<std::int64_t>(0, bounds_[run] - kMaxBlockSize);
    std::int64_t lowest = row;
    for (; row < bounds_[run + 1]; ++row) {
      if (a.length(row) > 0) lowest = std::min<std::int64_t>(lowest, a.columns[a.offsets[row]]);
    }
    lowest_[run] = lowest;
  });
}

std::vector<LowerChunk> LowerReach::joined(std::int64_t count, std::int64_t block_size) const {
  const auto aligned = [&](std::int64_t row) { return row - row % block_size; };
  const std::int64_t runs = std::ssize(lowest_) / count;
  std::vector<LowerChunk> result(count);
  std::int64_t spilled = 0;
  for (std::int64_t c = 0; c < count; ++c) {
    const std::int64_t lowest = std::ranges::min(std::span(lowest_).subspan(c * runs, runs));
    result[c] = {aligned(lowest), aligned(bounds_[c * runs]), aligned(bounds_[(c + 1) * runs]), 0};
    result[c].spill_end = spilled += result[c].spill_size();
  }
  return result;
}

std::vector<LowerChunk> LowerReach::chunks(std::int64_t block_size) const {
  for (std::int64_t count = std::ssize(lowest_);; count /= 2) {
    auto result = joined(count, block_size);
    if (count <= kMinChunks || result.back().spill_end <= entries_ / kEntriesPerSpilledRow) {
      return result;
    }
  }
}

}  // namespace treadle::detail
