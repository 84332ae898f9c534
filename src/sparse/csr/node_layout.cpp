#include "sparse/csr/node_layout.hpp"

#include <algorithm>
#include <vector>

#include "sparse/formats/candidate.hpp"
#include "sparse/formats/nodes.hpp"

namespace treadle::detail {
namespace {

// A scalar stencil fills half of its 2 x 2 blocks, and a system that drops its zeros about 3/4.
constexpr double kLeastFill = 0.7;
// Where blocks of 6 are full, so are those of 2 and 3, which must not win by a hair.
constexpr double kSmallerBlockHandicap = 0.05;
constexpr std::int64_t kSampledNodes = 128;

double block_fill(const Pattern& a, const NodeLayout& layout) {
  const std::int64_t samples = std::min(kSampledNodes, layout.nodes);
  double entries = 0;
  double places = 0;
  std::vector<std::int32_t> met;
  for (std::int64_t s = 0; s < samples; ++s) {
    met.clear();
    for (int d = 0; d < layout.block; ++d) {
      for (const std::int32_t j : a.columns_of(layout.row(sample_at(s, samples, layout.nodes), d)))
        met.push_back(layout.node_of(j));
    }
    entries += static_cast<double>(met.size());
    std::ranges::sort(met);
    const auto blocks = std::ssize(met) - std::ssize(std::ranges::unique(met));
    places += static_cast<double>(layout.block * layout.block * blocks);
  }
  return places == 0 ? 0 : entries / places;
}

NodeLayout fullest(const Pattern& a, bool by_component) {
  NodeLayout best{a.rows};
  double to_beat = kLeastFill;
  for (int size = kMaxBlockSize; size > 1; --size) {
    const NodeLayout layout{a.rows / size, size, by_component};
    const double fill = a.rows % size == 0 ? block_fill(a, layout) : 0;
    if (fill < to_beat) continue;
    best = layout;
    to_beat = fill + kSmallerBlockHandicap;
  }
  return best;
}

}  // namespace

int block_size_of(const Pattern& a) {
  return fullest(a, false).block;
}

NodeLayout find_nodes(const Pattern& a) {
  const NodeLayout by_node = fullest(a, false);
  return by_node.block > 1 ? by_node : fullest(a, true);
}

NodeLayout find_nodes(const Pattern& a, int block) {
  const NodeLayout by_node{a.rows / block, block, false};
  const NodeLayout by_component{a.rows / block, block, true};
  return block_fill(a, by_component) > block_fill(a, by_node) ? by_component : by_node;
}

}  // namespace treadle::detail
