#include "cuda/formats/merge_path.hpp"

#include <algorithm>

namespace treadle::detail::gpu {

MergePath cut_merge_path(const Pattern& a) {
  const std::int64_t all_steps = a.rows + a.nonzeros();
  const std::int64_t* const ends = a.offsets + 1;
  MergePath path{Buffer<Tile>(ceil_div(all_steps, kTileSteps) + 1), Buffer<std::uint16_t>(a.rows)};
  path.tiles[0] = {};
  for (std::int64_t t = 1; t < path.tiles.size(); ++t) {
    const Tile& before = path.tiles[t - 1];
    const std::int64_t steps = std::min(t * kTileSteps, all_steps);
    const std::int64_t row = merge_path_search(steps, ends, a.rows);
    path.tiles[t] = {
        steps - row, static_cast<std::int32_t>(row),
        row == before.first_row ? before.first_carry : static_cast<std::int32_t>(t - 1)};
    for (std::int64_t r = before.first_row; r < row; ++r) {
      path.row_ends[r] = static_cast<std::uint16_t>(ends[r] - before.first_entry);
    }
  }
  return path;
}

}  // namespace treadle::detail::gpu
