#include "direct/dense/tiled_potrf.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "direct/tuning.hpp"

namespace treadle::detail {
namespace {

/// Appends the ends of nearly equal tiles that cover `size` more rows.
void cut_evenly(int size, int side, std::vector<int>& bounds) {
  const int first = bounds.back();
  const std::int64_t units = ceil_div(size, tuning::kTileAlignment);
  const std::int64_t count = ceil_div(size, side);
  for (std::int64_t tile = 1; tile <= count; ++tile) {
    bounds.push_back(first + std::min<int>(size, static_cast<int>(units * tile / count) *
                                                     tuning::kTileAlignment));
  }
}

template <Scalar T>
void update_tile(const GemmOperands<T>& product, const Block<T>& c, const Tiling& tiling) {
  if (tiling.uses_blas() && std::min({c.rows, c.cols, product.depth()}) >= tuning::kMinBlasSide) {
    blas_gemm(product, c);
  } else {
    gemm(product, c);
  }
}

}  // namespace

Tiling::Tiling(double flops)
    : side_(static_cast<int>(std::clamp<double>(std::cbrt(3 * flops) / tuning::kTilesPerSide,
                                                tuning::kMinTileSide, tuning::kMaxTileSide))) {
  if (side_ >= tuning::kMinBlasSide && blas_is_reentrant()) blas_.emplace();
}

Tiles::Tiles(int rows, int cols, const Tiling& tiling)
    : bounds_{0}, tile_cols_(static_cast<int>(ceil_div(cols, tiling.side()))) {
  cut_evenly(cols, tiling.side(), bounds_);
  cut_evenly(rows - cols, tiling.side(), bounds_);
  writers_.resize(std::int64_t{tile_rows()} * tile_cols_, TaskGraph::kNone);
}

template <Scalar T>
TaskGraph::Id add_potrf_tasks(TaskGraph& tasks, const Block<T>& a, const PivotTest<T>& test,
                              Tiles tiles, const Tiling& tiling) {
  // Adds the task of step k that writes tile (i, j) and reads tiles (i, k) and (j, k).
  const auto write = [&](int i, int j, int k, double flops_factor, auto work) {
    const Block<T> tile = tiles.of(a, i, j);
    const double flops =
        flops_factor * tile.rows * tile.cols * (tiles.start(k + 1) - tiles.start(k));
    const std::array inputs{tiles.writer(i, j), tiles.writer(i, k), tiles.writer(j, k)};
    tiles.writer(i, j) = tasks.add(flops / tuning::kGemmFlopsPerCycle, inputs, [=] { work(tile); });
  };

  std::vector<TaskGraph::Id> last;
  for (int k = 0; k < tiles.tile_cols(); ++k) {
    write(k, k, k, 1.0 / 3,
          [test = test.from(tiles.start(k))](const Block<T>& tile) { potrf(tile, test); });
    for (int i = k + 1; i < tiles.tile_rows(); ++i) {
      write(i, k, k, 1, [l = tiles.of(a, k, k)](const Block<T>& tile) { trsm(tile, l); });
    }
    for (int j = k + 1; j < tiles.tile_cols(); ++j) {
      for (int i = j; i < tiles.tile_rows(); ++i) {
        const GemmOperands<T> product{tiles.of(a, i, k), tiles.of(a, j, k),
                                      i == j ? Uplo::lower : Uplo::full};
        write(i, j, k, i == j ? 1 : 2,
              [product, &tiling](const Block<T>& tile) { update_tile(product, tile, tiling); });
      }
    }
  }
  const int k = tiles.tile_cols() - 1;
  for (int i = k; i < tiles.tile_rows(); ++i) last.push_back(tiles.writer(i, k));
  return tasks.add(0, last, [] {});
}

template <Scalar T>
void tiled_potrf(const Block<T>& a, const Team& team) {
  if (a.cols == 0) return;
  std::vector<Real<T>> diagonal(a.cols);
  for (int j = 0; j < a.cols; ++j) diagonal[j] = std::real(a(j, j));
  const double flops = std::pow(a.cols, 3) / 3;
  const Tiling tiling(flops);
  TaskGraph tasks;
  add_potrf_tasks<T>(tasks, a, {diagonal.data()}, Tiles(a.rows, a.cols, tiling), tiling);
  tasks.run(team.sized_for(static_cast<std::int64_t>(flops / tuning::kGemmFlopsPerCycle)));
}

TREADLE_INSTANTIATE_FUNCTION(add_potrf_tasks);
TREADLE_INSTANTIATE_FUNCTION(tiled_potrf);

}  // namespace treadle::detail
