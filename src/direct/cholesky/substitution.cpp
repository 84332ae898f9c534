// Each group is a task: forward substitution goes up the elimination tree, and back substitution
// down. The right-hand sides are stored as X', so that the values of one unknown are contiguous. As
// in a multifrontal solve, a group sums its updates to later rows in a contribution block, which
// its parent adds in. So no two tasks write to one place.
#include <algorithm>

#include "core/task_graph.hpp"
#include "direct/cholesky/supernodal.hpp"
#include "direct/dense/gemm.hpp"
#include "direct/dense/potrf.hpp"
#include "direct/dense/trsv.hpp"
#include "direct/tuning.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
class Substitution {
 public:
  Substitution(const SupernodalFactor<T>& l, int vectors)
      : l_(l),
        nodes_(l.supernodes().list),
        groups_(l.groups()),
        vectors_(vectors),
        size_(vectors * (l.supernodes().columns() + std::ssize(groups_.contribution_rows))),
        space_(l.work_space().borrow(size_ + kBlockPadding)),
        x_{space_.data(), vectors, l.supernodes().columns(), vectors} {
    std::fill_n(x_.data + size_, kBlockPadding, T{});
  }

  void run(const T* b, T* x, const Team& team) {
    const Buffer<int>& inverse = l_.analysis().inverse_order;
    const auto for_values = [&](const auto& visit) {
      team.for_ranges(x_.cols, tuning::kRhsPermuteGrain, [&](std::int64_t i, std::int64_t end) {
        for (; i < end; ++i) {
          for (std::int64_t v = 0; v < vectors_; ++v) visit(x_(v, inverse[i]), v * x_.cols + i);
        }
      });
    };
    for_values([&](T& held, std::int64_t at) { held = conjugate(b[at]); });
    tasks().run(team);
    for_values([&](T held, std::int64_t at) { x[at] = conjugate(held); });
  }

 private:
  TaskGraph tasks() {
    TaskGraph graph;
    // The forward task of group g has id g.
    std::vector<std::vector<TaskGraph::Id>> children(groups_.size() + 1);
    for (int g = 0; g < groups_.size(); ++g) {
      const Group& group = groups_.list[g];
      children[group.parent].push_back(
          graph.add(values_in(group), children[g],
                    [this, &group, below = children[g]] { forward(group, below); }));
    }
    std::vector<TaskGraph::Id> done(groups_.size() + 1, TaskGraph::kNone);
    for (int g = groups_.size(); g-- > 0;) {
      const Group& group = groups_.list[g];
      done[g] = graph.add(values_in(group), std::array{g, done[group.parent]},
                          [this, &group] { backward(group); });
    }
    return graph;
  }

  double values_in(const Group& group) const {
    const Supernode& last = nodes_[group.end - 1];
    return static_cast<double>(last.block_start - nodes_[group.begin].block_start) +
           static_cast<double>(last.height()) * last.width;
  }

  void forward(const Group& group, std::span<const int> children) {
    auto front = borrow_front();
    auto indices = l_.index_space().borrow(std::int64_t{x_.cols} + l_.supernodes().max_height);
    int* const contribution_slots = indices.data();
    int* const targets = contribution_slots + x_.cols;
    const int end = nodes_[group.end - 1].end();
    const auto map_rows = [&](std::span<const int> rows) {
      std::ranges::transform(rows, targets,
                             [=](int row) { return row < end ? row : contribution_slots[row]; });
    };

    std::int64_t next = x_.cols + group.contribution_begin;
    for (const int row : groups_.contribution_rows_of(group))
      contribution_slots[row] = static_cast<int>(next++);
    std::fill(contribution_of(group), x_.column(next), T{});
    for (const int child : children) {
      const auto rows = groups_.contribution_rows_of(groups_.list[child]);
      map_rows(rows);
      add_to({targets, rows.size()}, contribution_of(groups_.list[child]));
    }
    for (const Supernode& node : std::span(nodes_).subspan(group.begin, group.end - group.begin)) {
      map_rows(l_.structure().rows_below(node));
      vectors_ == 1 ? forward_one(node, targets, front.data()) : forward_many(node, targets);
    }
  }

  void backward(const Group& group) {
    auto front = borrow_front();
    for (int s = group.end; s-- > group.begin;) {
      vectors_ == 1 ? backward_one(nodes_[s], front.data())
                    : backward_many(nodes_[s], front.data());
    }
  }

  void add_to(std::span<const int> targets, const T* values) {
    for (const int target : targets) {
      for (int v = 0; v < vectors_; ++v) x_(v, target) += *values++;
    }
  }

  void forward_one(const Supernode& node, const int* targets, T* front) {
    T* const below = std::copy_n(x_.data + node.first, node.width, front);
    std::fill_n(below, node.below, T{});
    trsv_forward(l_.block(node), front);
    std::copy_n(front, node.width, x_.data + node.first);
    for (int i = 0; i < node.below; ++i) x_.data[targets[i]] += below[i];
  }

  void backward_one(const Supernode& node, T* front) {
    T* next = std::copy_n(x_.data + node.first, node.width, front);
    for (const int row : l_.structure().rows_below(node)) *next++ = x_.data[row];
    trsv_backward(l_.block(node), front, node.width);
    std::copy_n(front, node.width, x_.data + node.first);
  }

  void forward_many(const Supernode& node, const int* targets) {
    const Block<T> own = x_.cols_in(node.first, node.end());
    trsm(own, l_.block(node));
    gemm<T>({own, l_.block(node).rows_from(node.width)}, x_, {.cols = targets});
  }

  void backward_many(const Supernode& node, T* front) {
    const Block<T> own = x_.cols_in(node.first, node.end());
    T* next = front;
    for (const int row : l_.structure().rows_below(node)) {
      next = std::copy_n(x_.column(row), vectors_, next);
    }
    std::fill_n(next, kBlockPadding, T{});
    gemm<T>({{front, vectors_, node.below, vectors_},
             l_.block(node).rows_from(node.width),
             Uplo::full,
             Trans::none},
            own);
    trsm(own, l_.block(node), Trans::none);
  }

  T* contribution_of(const Group& group) const {
    return x_.column(x_.cols + group.contribution_begin);
  }

  /// Work space for the right-hand sides at one supernode's rows.
  auto borrow_front() const {
    return fronts_.borrow(std::int64_t{vectors_} * l_.supernodes().max_height + kBlockPadding);
  }

  const SupernodalFactor<T>& l_;
  const std::vector<Supernode>& nodes_;
  const Groups& groups_;
  int vectors_;
  std::int64_t size_;
  typename Pool<T>::WorkVector space_;
  Block<T> x_;  // followed by the contribution blocks
  Pool<T> fronts_;
};

}  // namespace

template <Scalar T>
void substitute(const SupernodalFactor<T>& l, const T* b, T* x, std::int64_t vectors,
                const Team& team) {
  const std::int64_t rows = l.supernodes().columns();
  const Team workers = team.sized_for(tuning::kSupernodalSolveCycles * l.supernodes().values);
  for (std::int64_t done = 0; rows > 0 && done < vectors; done += tuning::kSupernodalRhsBatch) {
    const auto batch =
        static_cast<int>(std::min<std::int64_t>(tuning::kSupernodalRhsBatch, vectors - done));
    Substitution<T>(l, batch).run(b + done * rows, x + done * rows, workers);
  }
}

TREADLE_INSTANTIATE_FUNCTION(substitute);

}  // namespace treadle::detail
