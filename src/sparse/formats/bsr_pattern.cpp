#include "sparse/formats/bsr_pattern.hpp"

#include "sparse/tuning.hpp"

namespace treadle::detail {

BsrPattern::BsrPattern(const Pattern& a, const Blocking& blocking, const Team& team)
    : size(blocking.size()),
      symmetric(blocking.symmetric),
      first_rows(blocking.rows.count() + 1),
      offsets(blocking.rows.count() + 1) {
  first_rows[0] = 0;
  team.for_ranges(nodes(), tuning::kBsrPatternGrain, [&](std::int64_t node, std::int64_t end) {
    for (; node < end; ++node) {
      std::int64_t count = 0;
      for_blocks_of(a, blocking, node, [&](std::int32_t, BlockMask) { ++count; });
      offsets[node] = count;
      first_rows[node + 1] = static_cast<std::int32_t>(blocking.rows.start(node + 1));
    }
  });
  const std::int64_t blocks = counts_to_offsets(offsets, team);
  columns = Buffer<std::int32_t>(blocks);
  masks = Buffer<std::uint8_t>(blocks * size);
  team.for_ranges(nodes(), tuning::kBsrPatternGrain,
                  [&, height = size](std::int64_t node, std::int64_t end) {
                    std::int32_t* next_column = columns.data() + offsets[node];
                    std::uint8_t* next_mask = masks.data() + offsets[node] * height;
                    for (; node < end; ++node) {
                      for_blocks_of(a, blocking, node, [&](std::int32_t column, BlockMask mask) {
                        *next_column++ = column;
                        for (int r = 0; r < height; ++r)
                          *next_mask++ = static_cast<std::uint8_t>(mask >> (8 * r));
                      });
                    }
                  });
}

}  // namespace treadle::detail
