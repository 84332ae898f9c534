#include "sparse/formats/block_pattern.hpp"

namespace treadle::detail {

BlockPattern::BlockPattern(const Pattern& a, BlockShape block_shape, const Team& team)
    : shape(block_shape), offsets(a.rows / shape.size + 1) {
  constexpr std::int64_t kGrain = 128;
  team.for_ranges(nodes(), kGrain, [&](std::int64_t node, std::int64_t end) {
    for (; node < end; ++node) {
      std::int64_t count = 0;
      for_blocks_of(a, shape, node, [&](std::int32_t, BlockMask) { ++count; });
      offsets[node] = count;
    }
  });
  const std::int64_t blocks = counts_to_offsets(offsets, team);
  columns = Buffer<std::int32_t>(blocks);
  masks = Buffer<std::uint8_t>(blocks * shape.size);
  team.for_ranges(nodes(), kGrain, [&](std::int64_t node, std::int64_t end) {
    const int mask_bytes = shape.size;
    std::int32_t* next_column = columns.data() + offsets[node];
    std::uint8_t* next_mask = masks.data() + offsets[node] * mask_bytes;
    for (; node < end; ++node) {
      for_blocks_of(a, shape, node, [&](std::int32_t column, BlockMask mask) {
        *next_column++ = column;
        for (int byte = 0; byte < mask_bytes; ++byte) {
          *next_mask++ = static_cast<std::uint8_t>(mask >> (8 * byte));
        }
      });
    }
  });
}

}  // namespace treadle::detail
