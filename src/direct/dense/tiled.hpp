// Dense Cholesky: the right-looking loop nest, cut into tiles that are tasks.
#pragma once

#include <optional>
#include <vector>

#include "core/task_graph.hpp"
#include "direct/dense/blas.hpp"
#include "direct/dense/triangle.hpp"

namespace treadle::detail {

/// What a core does in a cycle of a large product, as far as scheduling needs to know.
inline constexpr double kDenseFlopsPerCycle = 12;

/// How a factorisation of so many operations is tiled, whatever the number of threads.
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

  int down() const { return static_cast<int>(bounds_.size()) - 1; }
  int across() const { return across_; }
  /// The first row, or column, of tile i.
  int start(int i) const { return bounds_[i]; }
  TaskGraph::Id& writer(int i, int j) { return writers_[std::int64_t{j} * down() + i]; }

  template <class T>
  Block<T> of(const Block<T>& a, int i, int j) const {
    return a.rows_in(start(i), start(i + 1)).cols_in(start(j), start(j + 1));
  }

 private:
  std::vector<int> bounds_;
  int across_;
  std::vector<TaskGraph::Id> writers_;
};

/// Adds the tasks that do what `factor_block` does, after those that `tiles` names as writers.
/// Returns a task that follows them all.
template <Scalar T>
TaskGraph::Id add_tiled_factor(TaskGraph& tasks, const Block<T>& a, const PivotTest<T>& test,
                               Tiles tiles, const Tiling& tiling);

/// Overwrites the lower triangle of a square matrix with its factor. Throws BadPivot.
template <Scalar T>
void factor_dense(const Block<T>& a, const Team& team);

}  // namespace treadle::detail
