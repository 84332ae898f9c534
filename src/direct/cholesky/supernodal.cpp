#include "direct/cholesky/supernodal.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>
#include <vector>

#include "direct/dense/gemm.hpp"
#include "direct/dense/tiled_potrf.hpp"
#include "direct/tuning.hpp"

namespace treadle::detail {
namespace {

/// The off-diagonal rows [begin, end) of supernode `source`, which are columns of the target.
struct UpdateRange {
  int source;
  int begin;
  int end;
};

int count_below(std::span<const int> rows, int row) {
  return static_cast<int>(std::ranges::lower_bound(rows, row) - rows.begin());
}

/// The left-looking update of supernode J: A(:, J) - sum of L(:, K) L(J, K)' over descendants K.
/// Unlike the multifrontal method, it needs no memory besides L.
///
/// One thread's updates and their work space. Rows and columns are local to the target supernode.
template <Scalar T>
class LeftLooking {
 public:
  LeftLooking(SupernodalFactor<T>& l, const Pool<int>& pool)
      : l_(l),
        supernodes_(l.supernodes()),
        structure_(l.structure()),
        space_(pool.borrow(std::int64_t{supernodes_.columns()} + supernodes_.max_height)),
        local_rows_(space_.data()),
        relative_(local_rows_ + supernodes_.columns()) {}

  /// Loads A into a whole supernode, and applies all its updates.
  void assemble(int target, const Rows<T>& a, int sign) {
    const Supernode& node = supernodes_.list[target];
    map_rows(node, 0, node.height());
    load(node, 0, node.width, a, sign);
    for (const auto [source, begin] : structure_.updates_of(target)) {
      const Supernode& from = supernodes_.list[source];
      const int end = begin + static_cast<int>(structure_.rows_in_target(from, begin, node).size());
      update(node, {source, begin, end}, begin, from.below);
    }
  }

  /// Loads A into columns [begin, end), and returns the updates that those columns need.
  std::vector<UpdateRange> load_columns(int target, int begin, int end, const Rows<T>& a,
                                        int sign) {
    const Supernode& node = supernodes_.list[target];
    map_rows(node, begin, node.height());
    load(node, begin, end, a, sign);
    std::vector<UpdateRange> ranges;
    for (const Update& from : structure_.updates_of(target)) {
      const auto rows = structure_.rows_below(supernodes_.list[from.source]).subspan(from.begin);
      const UpdateRange range{from.source, from.begin + count_below(rows, node.first + begin),
                              from.begin + count_below(rows, node.first + end)};
      if (range.begin < range.end) ranges.push_back(range);
    }
    return ranges;
  }

  /// Applies such updates to rows [begin, end).
  void update_rows(int target, int begin, int end, std::span<const UpdateRange> ranges) {
    const Supernode& node = supernodes_.list[target];
    const auto global_row = [&](int i) {
      return i < node.width ? node.first + i : structure_.rows_below(node)[i - node.width];
    };
    map_rows(node, begin, end);
    for (const UpdateRange& range : ranges) {
      const auto rows = structure_.rows_below(supernodes_.list[range.source]);
      const int top = count_below(rows, global_row(begin));
      const int bottom = top + count_below(rows.subspan(top), global_row(end - 1) + 1);
      if (top < bottom) update(node, range, top, bottom);
    }
  }

 private:
  void map_rows(const Supernode& node, int begin, int end) {
    const std::span<const int> below = structure_.rows_below(node);
    int i = begin;
    for (; i < std::min(end, node.width); ++i) local_rows_[node.first + i] = i;
    for (; i < end; ++i) local_rows_[below[i - node.width]] = i;
  }

  // A column of a Hermitian matrix is the conjugate of its row.
  void load(const Supernode& node, int begin, int end, const Rows<T>& a, int sign) {
    const Block<T> block = l_.block(node);
    std::fill(block.column(begin), block.column(end), T{});
    for (int j = begin; j < end; ++j) {
      const int row = l_.analysis().order[node.first + j];
      for (auto k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
        const int i = l_.analysis().inverse_order[a.columns[k]];
        if (i >= node.first + j) block(local_rows_[i], j) = Real<T>(sign) * conjugate(a.values[k]);
      }
    }
  }

  /// target -= B(begin:end, :) B(range, :)', where B is the off-diagonal block of the source.
  void update(const Supernode& node, const UpdateRange& range, int begin, int end) {
    const Supernode& source = supernodes_.list[range.source];
    const int* const rows = structure_.rows_below(source).data();
    const Block<const T> below = l_.block(source).rows_from(source.width);
    const Block<T> block = l_.block(node);
    const int columns = range.end - range.begin;
    if (std::int64_t{end - begin} * columns * source.width <= tuning::kMaxScalarUpdate) {
      for (int j = range.begin; j < range.end; ++j) {
        for (int i = std::max(begin, j); i < end; ++i) {
          T sum{};
          for (int p = 0; p < source.width; ++p) sum += below(i, p) * conjugate(below(j, p));
          block(local_rows_[rows[i]], rows[j] - node.first) -= sum;
        }
      }
      return;
    }

    const bool on_diagonal = begin == range.begin;
    int* const relative_columns = relative_ + (on_diagonal ? 0 : end - begin);
    for (int i = begin; i < end; ++i) relative_[i - begin] = local_rows_[rows[i]];
    for (int j = 0; !on_diagonal && j < columns; ++j) {
      relative_columns[j] = rows[range.begin + j] - node.first;
    }
    gemm<T>({below.rows_in(begin, end), below.rows_in(range.begin, range.end),
             on_diagonal ? Uplo::lower : Uplo::full},
            block, {relative_, relative_columns});
  }

  SupernodalFactor<T>& l_;
  const Supernodes& supernodes_;
  const RowStructure& structure_;
  Pool<int>::WorkVector space_;
  int* local_rows_;  // row of L -> row of the target; CHOLMOD's Map
  int* relative_;    // the relative indices of one update; CHOLMOD's RelativeMap
};

/// The task graph of one numeric factorisation: a task for each group, or for each of its tiles.
template <Scalar T>
class Factorisation {
 public:
  Factorisation(SupernodalFactor<T>& l, const Rows<T>& a, const FactorOptions& options)
      : l_(l), a_(a), options_(options), diagonal_(a.rows), tiling_(l.analysis().real_flops) {}

  SmallestPivot run(const Team& team) {
    const Groups& groups = l_.groups();
    std::vector<std::vector<TaskGraph::Id>> children(groups.size() + 1);
    for (int g = 0; g < groups.size(); ++g) {
      const Group& group = groups.list[g];
      children[group.parent].push_back(group.is_tiled ? add_tiled(group, children[g])
                                                      : add_serial(group, children[g]));
    }
    tasks_.run(team.sized_for(static_cast<std::int64_t>(groups.cycles)));
    SmallestPivot smallest;
    for (const Supernode& node : l_.supernodes().list) {
      for (int j = 0; j < node.width; ++j) {
        smallest.include(node.first + j, std::norm(l_.block(node)(j, j)),
                         diagonal_[node.first + j]);
      }
    }
    return smallest;
  }

 private:
  TaskGraph::Id add_serial(const Group& group, std::span<const TaskGraph::Id> children) {
    return tasks_.add(group.cycles, children, [this, &group] {
      LeftLooking<T> left_looking(l_, index_space_);
      for (int s = group.begin; s < group.end; ++s) {
        const Supernode& node = l_.supernodes().list[s];
        left_looking.assemble(s, a_, options_.sign);
        save_diagonal(node.first, node.end());
        potrf(l_.block(node), pivot_test(node));
      }
    });
  }

  TaskGraph::Id add_tiled(const Group& group, std::span<const TaskGraph::Id> children) {
    const int s = group.begin;
    const Supernode& node = l_.supernodes().list[s];
    Tiles tiles(node.height(), node.width, tiling_);
    const double tile_cycles = group.cycles / (tiles.tile_rows() * tiles.tile_cols());
    const TaskGraph::Id ready = tasks_.add(0, children, [] {});
    for (int j = 0; j < tiles.tile_cols(); ++j) {
      std::vector<UpdateRange>& ranges = ranges_.emplace_back();
      const auto load = [=, this, &node, &ranges, begin = tiles.start(j),
                         end = tiles.start(j + 1)] {
        ranges = LeftLooking<T>(l_, index_space_).load_columns(s, begin, end, a_, options_.sign);
        save_diagonal(node.first + begin, node.first + end);
      };
      const std::array inputs{ready, tasks_.add(0, {}, load)};
      for (int i = j; i < tiles.tile_rows(); ++i) {
        tiles.writer(i, j) =
            tasks_.add(tile_cycles, inputs,
                       [=, this, &ranges, begin = tiles.start(i), end = tiles.start(i + 1)] {
                         LeftLooking<T>(l_, index_space_).update_rows(s, begin, end, ranges);
                       });
      }
    }
    return add_potrf_tasks(tasks_, l_.block(node), pivot_test(node), std::move(tiles), tiling_);
  }

  void save_diagonal(int begin, int end) {
    for (int j = begin; j < end; ++j) {
      const int row = l_.analysis().order[j];
      diagonal_[j] = Real<T>(options_.sign) * std::real(value_at(a_, row, row));
    }
  }

  PivotTest<T> pivot_test(const Supernode& node) const {
    return {diagonal_.data(), node.first, options_.remedy};
  }

  SupernodalFactor<T>& l_;
  const Rows<T>& a_;
  FactorOptions options_;
  Buffer<Real<T>> diagonal_;
  Tiling tiling_;
  Pool<int> index_space_;
  std::deque<std::vector<UpdateRange>> ranges_;  // for each column of tiles
  TaskGraph tasks_;
};

}  // namespace

template <Scalar T>
SupernodalFactor<T>::SupernodalFactor(std::shared_ptr<const Analysis> analysis)
    : Factor<T>(std::move(analysis)),
      supernodes_(std::get<Supernodes>(this->analysis().symbolic)),
      structure_(this->analysis().graph, this->analysis().order, supernodes_),
      groups_(find_groups(supernodes(), structure_)),
      values_(supernodes().values + kBlockPadding) {
  std::fill(values_.end() - kBlockPadding, values_.end(), T{});
}

template <Scalar T>
SmallestPivot SupernodalFactor<T>::factorise(const Rows<T>& a, const FactorOptions& options,
                                             const Team& team) {
  return Factorisation<T>(*this, a, options).run(team);
}

template <Scalar T>
double SupernodalFactor<T>::log_determinant() const {
  double sum = 0;
  for (const Supernode& node : supernodes().list) {
    for (int j = 0; j < node.width; ++j) sum += std::log(double{std::real(block(node)(j, j))});
  }
  return 2 * sum;
}

template <Scalar T>
void SupernodalFactor<T>::solve(const T* b, T* x, std::int64_t vectors, const Team& team) const {
  substitute(*this, b, x, vectors, team);
}

TREADLE_INSTANTIATE_CLASS(SupernodalFactor);

}  // namespace treadle::detail
