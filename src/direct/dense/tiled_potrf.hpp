// Tiled right-looking dense Cholesky, as in PLASMA: a task graph of potrf, trsm, syrk and gemm.
#pragma once

#include <optional>
#include <vector>

#include "core/task_graph.hpp"
#include "direct/dense/blas.hpp"
#include "direct/dense/potrf.hpp"

namespace treadle::detail {

/// The tile size and kernels for a factorisation of `flops`, independent of the thread count.
class Tiling {
 public:
  explicit Tiling(double flops);

  int side() const { return side_; }
  bool uses_blas() const { return blas_.has_value(); }

 private:
  int side_;
  std::optional<SerialBlas> blas_;
};

/// The tiles on and below the diagonal of a block with at least as many rows as columns, and the
/// task that wrote each of them last.
class Tiles {
 public:
  Tiles(int rows, int cols, const Tiling& tiling);

  int tile_rows() const { return static_cast<int>(bounds_.size()) - 1; }
  int tile_cols() const { return tile_cols_; }
  /// The first row, or column, of tile i.
  int start(int i) const { return bounds_[i]; }
  TaskGraph::Id& writer(int i, int j) { return writers_[std::int64_t{j} * tile_rows() + i]; }

  template <class T>
  Block<T> of(const Block<T>& a, int i, int j) const {
    return a.rows_in(start(i), start(i + 1)).cols_in(start(j), start(j + 1));
  }

 private:
  std::vector<int> bounds_;
  int tile_cols_;
  std::vector<TaskGraph::Id> writers_;
};

/// Adds the tasks of a tiled `potrf`, each after the last writer of its tiles. Returns a task that
/// depends on them all.
template <Scalar T>
TaskGraph::Id add_potrf_tasks(TaskGraph& tasks, const Block<T>& a, const PivotTest<T>& test,
                              Tiles tiles, const Tiling& tiling);

/// Overwrites the lower triangle of a square matrix with its factor. Throws BadPivot.
template <Scalar T>
void tiled_potrf(const Block<T>& a, const Team& team);

}  // namespace treadle::detail
