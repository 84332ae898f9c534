#include "dist/node_layout.hpp"

#include <algorithm>
#include <array>

#include "comm/router.hpp"
#include "sparse/formats/candidate.hpp"

namespace treadle::detail {
namespace {

struct KeyCounts {
  double nodes;
  double keys;
  double distinct;  ///< within each node
};

/// `list(local row, add)` calls `add(key)` for the keys of a row. The root counts those of a
/// sample.
template <class List>
KeyCounts count_keys(const IndexMap& map, const NodeLayout& layout, const List& list) {
  using Key = std::array<std::int64_t, 2>;
  const std::int64_t samples = std::min(kSampledNodes, layout.nodes);
  Buffer<Key> keys = Router::send_listed<Key>(map.comm(), [&](const auto& send) {
    for (std::int64_t s = 0; s < samples; ++s) {
      for (int d = 0; d < layout.block; ++d) {
        const std::int64_t row =
            map.partition().to_global(layout.row(sample_at(s, samples, layout.nodes), d));
        if (map.owns(row)) list(row - map.first(), [&](std::int64_t key) { send(0, {s, key}); });
      }
    }
  });
  std::ranges::sort(keys);
  const auto distinct = keys.size() - std::ssize(std::ranges::unique(keys));
  return map.comm().broadcast(KeyCounts{static_cast<double>(samples),
                                        static_cast<double>(keys.size()),
                                        static_cast<double>(distinct)});
}

}  // namespace

NodeLayout find_nodes(const Pattern& a, const IndexMap& columns, int block) {
  const auto fill = [&](const NodeLayout& layout) {
    const KeyCounts counts = count_keys(columns, layout, [&](std::int64_t i, const auto& add) {
      for (const std::int32_t j : a.columns_of(i)) add(layout.node_of(columns.to_natural(j)));
    });
    return counts.keys == 0 ? 0 : counts.keys / (layout.block * layout.block * counts.distinct);
  };
  const std::int64_t rows = columns.global_size();
  return block == 0 ? find_nodes(rows, fill) : find_nodes(rows, block, fill);
}

bool nodes_agree(const IndexMap& map, const NodeLayout& layout,
                 FunctionRef<std::int64_t(std::int64_t)> key) {
  const KeyCounts counts =
      count_keys(map, layout, [&](std::int64_t i, const auto& add) { add(key(i)); });
  return counts.distinct == counts.nodes;
}

}  // namespace treadle::detail
