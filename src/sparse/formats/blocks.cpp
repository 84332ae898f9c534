#include "sparse/formats/blocks.hpp"

#include <fmt/core.h>

#include <bit>

#include "sparse/formats/dense_blocks.hpp"
#include "sparse/formats/symmetric_blocks.hpp"

namespace treadle::detail {
namespace {

/// Estimates from some nodes spread over the matrix.
struct BlockSample {
  double entries_per_block;
  double irregular;  // the share of nodes with another number of blocks than the next one
};

BlockSample sample_blocks(const Pattern& a, int size) {
  constexpr std::int64_t kMinSamples = 8;
  constexpr std::int64_t kMaxSamples = 256;
  constexpr std::int64_t kNodesPerSample = 128;
  const std::int64_t nodes = a.rows / size;
  const auto samples =
      std::min(nodes, std::clamp(nodes / kNodesPerSample, kMinSamples, kMaxSamples));
  double blocks = 0;
  double entries = 0;
  double irregular = 0;
  const auto count_blocks = [&](std::int64_t node) {
    const double before = blocks;
    for_blocks_of(a, {size, false}, node, [&](std::int32_t, BlockMask mask) {
      blocks += 1;
      entries += std::popcount(mask);
    });
    return blocks - before;
  };
  for (std::int64_t s = 0; s < samples; ++s) {
    const std::int64_t node = sample_at(s, samples, nodes);
    irregular += count_blocks(node) != count_blocks((node + 1) % nodes) ? 1 : 0;
  }
  return {blocks == 0 ? 1 : entries / blocks, irregular / static_cast<double>(samples)};
}

std::string name_of(BlockShape shape) {
  if (shape.size == 1) return "symmetric-rows";
  return fmt::format("{0}blocks-{1}x{1}", shape.symmetric ? "symmetric-" : "", shape.size);
}

template <class T>
Candidate<T> offer(const Rows<T>& a, BlockShape shape, const BlockSample& sample) {
  const double nodes = static_cast<double>(a.rows) / shape.size;
  const double all_blocks = static_cast<double>(a.nonzeros()) / sample.entries_per_block;
  const double blocks = shape.symmetric ? (all_blocks + nodes) / 2 : all_blocks;
  // The kernel loads each row of a block in pieces whose lengths are powers of two.
  const double loads = shape.size * std::popcount(static_cast<unsigned>(shape.size));
  const double per_block = shape.symmetric
                               ? cycles::kSymmetricBlock + cycles::kSymmetricBlockLoad * loads
                               : cycles::kBlock + cycles::kBlockLoad * loads;
  const double per_node =
      cycles::kBlockRow * shape.size + cycles::kMisprediction * sample.irregular;
  const double percent_filled = 100 * sample.entries_per_block / shape.area();
  return {
      .name = name_of(shape),
      .finding = shape.size == 1
                     ? "the rows are long enough to be used both ways"
                     : fmt::format("the entries fill about {0:.0f}% of {1} x {1} blocks",
                                   percent_filled, shape.size),
      .bytes = blocks * (4.0 + shape.area() * sizeof(T)) + 8 * nodes,
      .cycles = blocks * per_block + nodes * per_node,
      .needs_symmetry = shape.symmetric,
  };
}

}  // namespace

template <std::floating_point T>
std::vector<Candidate<T>> offer_blocks(const Rows<T>& a, const Team& team) {
  std::vector<Candidate<T>> offers;
  if (a.nonzeros() == 0) return offers;
  const LowerReach reach(a, team);
  for (int size = 1; size <= kMaxBlockSize; ++size) {
    if (a.rows % size != 0 || a.cols % size != 0) continue;
    const BlockSample sample = sample_blocks(a, size);
    if (size > 1) {
      offers.push_back(offer(a, {size, false}, sample));
      offers.back().build = [a, size](const Team& builders) {
        return std::make_unique<DenseBlocks<T>>(a, BlockShape{size, false}, builders);
      };
    }
    if (a.rows == a.cols) {
      const auto chunks = reach.chunks(size);
      offers.push_back(offer(a, {size, true}, sample));
      // A spill is cleared, added to and read, and then y is read and written.
      offers.back().bytes += 5.0 * sizeof(T) * static_cast<double>(chunks.back().spill_end);
      offers.back().build = [a, size, chunks](const Team& builders) {
        return std::make_unique<SymmetricBlocks<T>>(a, size, chunks, builders);
      };
    }
  }
  return offers;
}

#define TREADLE_INSTANTIATE(T) \
  template std::vector<Candidate<T>> offer_blocks(const Rows<T>&, const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
