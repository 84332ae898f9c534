#include "sparse/formats/bsr_candidates.hpp"

#include <fmt/core.h>

#include <bit>

#include "sparse/formats/bsr.hpp"
#include "sparse/formats/symmetric_bsr.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

/// Estimates from some nodes spread over the matrix.
struct BlockSample {
  double entries_per_block;
  double irregular;  // the fraction of block rows whose length differs from the next one's
};

BlockSample sample_blocks(const Pattern& a, const Blocking& blocking) {
  const std::int64_t nodes = blocking.rows.count();
  const auto samples = std::min(nodes, std::clamp(nodes / tuning::kBsrNodesPerSample,
                                                  tuning::kBsrMinSamples, tuning::kBsrMaxSamples));
  double blocks = 0;
  double entries = 0;
  double irregular = 0;
  const auto count_blocks = [&](std::int64_t node) {
    const double before = blocks;
    for_blocks_of(a, blocking, node, [&](std::int32_t, BlockMask mask) {
      blocks += 1;
      entries += std::popcount(mask);
    });
    return blocks - before;
  };
  for (std::int64_t s = 0; s < samples; ++s) {
    const std::int64_t node = sample_at(s, samples, nodes);
    const double own = count_blocks(node);
    irregular += own != count_blocks((node + 1) % nodes) ? 1 : 0;
  }
  return {blocks == 0 ? 1 : entries / blocks, irregular / static_cast<double>(samples)};
}

std::string name_of(const Blocking& blocking) {
  return fmt::format("{0}blocks-{1}x{1}", blocking.symmetric ? "symmetric-" : "", blocking.size());
}

template <class T>
Candidate<T> estimate(const Rows<T>& a, const Blocking& blocking, const BlockSample& sample) {
  const int size = blocking.size();
  const auto nodes = static_cast<double>(blocking.rows.count());
  const double all_blocks = static_cast<double>(a.nonzeros()) / sample.entries_per_block;
  const double blocks = blocking.symmetric ? (all_blocks + nodes) / 2 : all_blocks;
  // The kernel loads each row of a block in pieces whose lengths are powers of two.
  const double loads = size * std::popcount(static_cast<unsigned>(size));
  const double per_block =
      blocking.symmetric
          ? tuning::kSymmetricBsrBlockCycles + tuning::kSymmetricBsrLoadCycles * loads
          : tuning::kBsrBlockCycles + tuning::kBsrLoadCycles * loads;
  const double per_node = tuning::kBsrNodeCycles + tuning::kBsrRowCycles * size +
                          tuning::kMispredictionCycles * sample.irregular;
  const double percent_filled = 100 * sample.entries_per_block / (size * size);
  return {
      .name = name_of(blocking),
      .finding =
          fmt::format("the entries fill about {0:.0f}% of {1} x {1} blocks", percent_filled, size),
      .bytes = blocks * (4.0 + size + size * size * sizeof(T)) + 12 * nodes,
      .cycles = blocks * per_block + nodes * per_node,
      .needs_symmetry = blocking.symmetric,
  };
}

template <class T>
Candidate<T> general_candidate(const Rows<T>& a, const Blocking& blocking,
                               const BlockSample& sample) {
  Candidate<T> candidate = estimate(a, blocking, sample);
  candidate.build = [=](const Team& team) { return std::make_unique<Bsr<T>>(a, blocking, team); };
  return candidate;
}

template <class T>
Candidate<T> symmetric_candidate(const Rows<T>& a, const Nodes& nodes, const BlockSample& sample,
                                 const LowerEnvelope& envelope) {
  const Blocking blocking{nodes, nodes, true};
  const auto chunks = envelope.chunks(nodes);
  Candidate<T> candidate = estimate(a, blocking, sample);
  // Five accesses a buffered row: it is cleared, added to and read, and y is read and written.
  candidate.bytes += 5.0 * sizeof(T) * static_cast<double>(chunks.back().buffer_end());
  candidate.build = [=](const Team& team) {
    return std::make_unique<SymmetricBsr<T>>(a, blocking, chunks, team);
  };
  return candidate;
}

}  // namespace

template <std::floating_point T>
std::vector<Candidate<T>> bsr_candidates(const Rows<T>& a, const Team& team) {
  std::vector<Blocking> blockings;
  for (int size = 2; size <= std::min({a.rows, a.cols, std::int64_t{kMaxBlockSize}}); ++size) {
    blockings.push_back({Nodes(a.rows, size), Nodes(a.cols, size)});
  }
  std::optional<LowerEnvelope> envelope;
  if (a.rows == a.cols) {
    envelope.emplace(a, team);
    if (const auto nodes = Nodes::inodes(a, team)) blockings.push_back({*nodes, *nodes});
  }
  std::vector<BlockSample> samples(blockings.size());
  team.for_each(std::ssize(samples),
                [&](std::int64_t b) { samples[b] = sample_blocks(a, blockings[b]); });

  std::vector<Candidate<T>> candidates;
  for (std::size_t b = 0; b < blockings.size(); ++b) {
    candidates.push_back(general_candidate(a, blockings[b], samples[b]));
    if (envelope)
      candidates.push_back(symmetric_candidate(a, blockings[b].rows, samples[b], *envelope));
  }
  return candidates;
}

#define TREADLE_INSTANTIATE(T) \
  template std::vector<Candidate<T>> bsr_candidates(const Rows<T>&, const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
