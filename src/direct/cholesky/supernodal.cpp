#include "direct/cholesky/supernodal.hpp"

#include <cmath>
#include <deque>
#include <utility>

#include "direct/cholesky/left_looking.hpp"
#include "direct/cholesky/substitution.hpp"
#include "direct/dense/tiled_potrf.hpp"

namespace treadle::detail {
namespace {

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
