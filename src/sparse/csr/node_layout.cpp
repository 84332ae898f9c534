#include "sparse/csr/node_layout.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "sparse/formats/candidate.hpp"
#include "sparse/formats/nodes.hpp"

namespace treadle::detail {
namespace {

// A scalar stencil fills half of its 2 x 2 blocks, and a system that drops its zeros about 3/4.
constexpr double kLeastFill = 0.7;
// Where blocks of 6 are full, so are those of 2 and 3, which must not win by a hair.
constexpr double kSmallerBlockHandicap = 0.05;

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

NodeLayout fullest(std::int64_t rows, bool by_component, BlockFill fill_of) {
  NodeLayout best{rows};
  double to_beat = kLeastFill;
  for (int size = kMaxBlockSize; size > 1; --size) {
    const NodeLayout layout{rows / size, size, by_component};
    const double fill = rows % size == 0 ? fill_of(layout) : 0;
    if (fill < to_beat) continue;
    best = layout;
    to_beat = fill + kSmallerBlockHandicap;
  }
  return best;
}

}  // namespace

int block_size_of(const Pattern& a) {
  return fullest(a.rows, false, std::bind_front(block_fill, a)).block;
}

NodeLayout find_nodes(const Pattern& a) {
  return find_nodes(a.rows, std::bind_front(block_fill, a));
}

NodeLayout find_nodes(std::int64_t rows, BlockFill fill) {
  const NodeLayout by_node = fullest(rows, false, fill);
  return by_node.block > 1 ? by_node : fullest(rows, true, fill);
}

NodeLayout find_nodes(const Pattern& a, int block) {
  return find_nodes(a.rows, block, std::bind_front(block_fill, a));
}

NodeLayout find_nodes(std::int64_t rows, int block, BlockFill fill) {
  const NodeLayout by_node{rows / block, block, false};
  const NodeLayout by_component{rows / block, block, true};
  return fill(by_component) > fill(by_node) ? by_component : by_node;
}

}  // namespace treadle::detail
