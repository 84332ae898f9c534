#include "direct/dense/tiles.hpp"

#include "core/os/subnormals.hpp"
#include "core/supervision.hpp"
#include "direct/tuning.hpp"

namespace treadle::detail {
namespace {

void share_out(std::int64_t count, double cycles, const Team& team,
               FunctionRef<void(std::int64_t)> work) {
  const SubnormalMode outer(Subnormals::kept);
  team.sized_for(static_cast<std::int64_t>(cycles)).as_they_come(count, [&](std::int64_t k) {
    if (cycles > tuning::kCheckpointCycles) Supervision::checkpoint();
    const SubnormalMode inner(Subnormals::flushed);
    work(k);
  });
}

}  // namespace

void for_tiles(const TiledWork& shape, const Team& team, FunctionRef<void(const Tile&)> work) {
  constexpr int kSide = tuning::kTileColumns;
  if (shape.rows == 0 || shape.cols == 0) return;
  if (shape.rows <= kSide && shape.cols <= kSide) {
    work({0, shape.rows, 0, shape.cols});
    return;
  }
  std::vector<Tile> tiles;
  // Few columns make short tiles, or there would be too few.
  const int height = kSide * std::min(shape.cols / kSide + 2, tuning::kMostTileHeights);
  const auto area = [](const Tile& t) { return (t.bottom - t.top) * (t.right - t.left); };
  double entries = 0;
  for (int left = 0; left < shape.cols; left += kSide) {
    for (int top = shape.uplo == Uplo::lower ? left : 0; top < shape.rows; top += height) {
      tiles.push_back(
          {top, std::min(top + height, shape.rows), left, std::min(left + kSide, shape.cols)});
      entries += area(tiles.back());
    }
  }
  std::ranges::stable_sort(tiles, std::greater(), area);
  share_out(std::ssize(tiles), entries * shape.cycles_per_entry, team,
            [&](std::int64_t k) { work(tiles[k]); });
}

void for_bands(int size, int grain, double cycles, const Team& team,
               FunctionRef<void(int, int)> work) {
  if (size <= grain) {
    work(0, size);
    return;
  }
  share_out(ceil_div(size, grain), cycles, team, [&](std::int64_t k) {
    work(static_cast<int>(k * grain),
         static_cast<int>(std::min<std::int64_t>(size, (k + 1) * grain)));
  });
}

}  // namespace treadle::detail
