// Each group is a task: forward substitution goes up the assembly tree, and back substitution down.
// A group sums its updates to later rows in a contribution block, which its parent adds in. So no
// two tasks write to one place.
#include <algorithm>

#include "core/task_graph.hpp"
#include "direct/multifrontal/multifrontal.hpp"

namespace treadle::detail {
namespace {

/// With kVectors = 0, for any number of right-hand sides.
template <Scalar F, int kVectors>
class Substitution {
 public:
  using W = Wide<F>;

  Substitution(const FrontalFactors<F>& factors, int vectors, Trans trans)
      : factors_(factors),
        tree_(*factors.tree),
        groups_(tree_.groups),
        vectors_(vectors),
        first_(trans == Trans::transpose ? 1 : 0),
        space_(factors.work_space.borrow(
            vectors * (sides_of(factors.symmetry) * std::int64_t{tree_.columns()} +
                       std::ssize(groups_.contribution_rows)))),
        x_(space_.data()),
        y_(x_ + std::int64_t{vectors} * (sides_of(factors.symmetry) - 1) * tree_.columns()) {}

  // L' x = z is solved as transpose(L) conj(x) = conj(z), and a Hermitian transpose is a conjugate.
  void run(const Block<W>& given, Sweeps sweeps, const Team& team) {
    const auto for_values = [&](W* held, const auto& visit) {
      team.for_ranges(given.cols, tuning::kRhsPermuteGrain, [&](std::int64_t i, std::int64_t end) {
        for (; i < end; ++i) {
          for (int v = 0; v < vectors(); ++v) visit(at(held, tree_.places[i])[v], given(v, i));
        }
      });
    };
    const bool transposes = first_ == 1;
    const bool conjugates_in = transposes != (sweeps == Sweeps::backward);
    for_values(y_, [&](W& held, W value) { held = conjugates_in ? mirror(value) : value; });
    tasks(sweeps).run(team);
    for_values(x_, [&](W held, W& value) { value = transposes ? held : mirror(held); });
  }

 private:
  int vectors() const { return kVectors > 0 ? kVectors : vectors_; }
  W* at(W* values, std::int64_t row) const { return values + row * vectors(); }
  W mirror(W value) const { return mirrored(value, factors_.symmetry); }

  TaskGraph tasks(Sweeps sweeps) {
    TaskGraph graph;
    std::vector<std::vector<TaskGraph::Id>> children(groups_.size() + 1);
    std::vector<TaskGraph::Id> done(groups_.size() + 1, TaskGraph::kNone);
    for (int g = 0; sweeps != Sweeps::backward && g < groups_.size(); ++g) {
      const Group& group = groups_.list[g];
      done[g] = graph.add(group.cycles, children[g],
                          [this, &group, below = children[g]] { forward(group, below); });
      children[group.parent].push_back(g);
    }
    for (int g = groups_.size(); sweeps != Sweeps::forward && g-- > 0;) {
      const Group& group = groups_.list[g];
      done[g] = graph.add(group.cycles, std::array{done[g], done[group.parent]},
                          [this, &group] { backward(group); });
    }
    return graph;
  }

  void forward(const Group& group, std::span<const int> children) {
    auto space = borrow_front();
    auto held = factors_.index_space.borrow(tree_.columns());
    int* const slots = held.data();
    const int end = tree_.supernodes.list[group.end - 1].end();
    const auto add = [&](std::span<const int> rows, const W* values) {
      for (const int row : rows) {
        W* const to = at(y_, row < end ? row : slots[row]);
        for (int v = 0; v < vectors(); ++v) to[v] += *values++;
      }
    };

    std::int64_t next = tree_.columns() + group.contribution_begin;
    for (const int row : groups_.contribution_rows_of(group)) slots[row] = static_cast<int>(next++);
    std::fill(contribution_of(group), at(y_, next), W{});
    for (const int child : children)
      add(groups_.contribution_rows_of(groups_.list[child]), contribution_of(groups_.list[child]));

    for (int s = group.begin; s < group.end; ++s) {
      const FactoredFront<F>& front = factors_.fronts[s];
      const std::span<const int> names(front.names[first_], front.summed);
      const Block<W> x{space.data(), vectors(), front.height(), vectors()};
      W* const rest = gather(y_, names.first(front.pivots()), x.data);
      std::fill(rest, x.column(x.cols) + kBlockPadding, W{});
      front.halves[first_].forward(x, kernels_);
      factors_.divide(front, x);
      for (W& value : std::span(x.data, rest)) value = mirror(value);
      scatter(x.data, names.first(front.pivots()), y_);
      add(names.subspan(front.pivots()), rest);
      add(tree_.rows_below(tree_.supernodes.list[s]), x.column(front.summed));
    }
  }

  void backward(const Group& group) {
    auto space = borrow_front();
    for (int s = group.end; s-- > group.begin;) {
      const FactoredFront<F>& front = factors_.fronts[s];
      const std::span<const int> names(front.names[1 - first_], front.summed);
      const Block<W> x{space.data(), vectors(), front.height(), vectors()};
      W* next = gather(y_, {front.names[first_], front.names[first_] + front.pivots()}, x.data);
      next = gather(x_, names.subspan(front.pivots()), next);
      gather(x_, tree_.rows_below(tree_.supernodes.list[s]), next);
      front.halves[1 - first_].backward(x, kernels_);
      scatter(x.data, names.first(front.pivots()), x_);
    }
  }

  W* gather(W* from, std::span<const int> rows, W* to) const {
    for (const int row : rows) {
      for (int v = 0; v < vectors(); ++v) *to++ = at(from, row)[v];
    }
    return to;
  }

  void scatter(const W* from, std::span<const int> rows, W* to) const {
    for (const int row : rows) {
      for (int v = 0; v < vectors(); ++v) at(to, row)[v] = *from++;
    }
  }

  W* contribution_of(const Group& group) const {
    return at(y_, tree_.columns() + group.contribution_begin);
  }

  auto borrow_front() const {
    return factors_.front_space.borrow(std::int64_t{vectors()} * factors_.max_height +
                                       kBlockPadding);
  }

  const FrontalFactors<F>& factors_;
  const AssemblyTree& tree_;
  const Groups& groups_;
  const ColumnKernels<F>& kernels_ = column_kernels<F>();
  int vectors_;
  int first_;  // the side of the forward sweep
  typename Pool<W>::WorkVector space_;
  W* x_;  // by the names of the columns
  W* y_;  // by those of the rows, and then the contribution blocks; it is x if they are the same
};

}  // namespace

template <Scalar F>
void FrontalFactors<F>::divide(const FactoredFront<F>& front, const Block<W>& x) const {
  for (int j = 0; j < front.pivots(); ++j) {
    const int name = front.names[0][j];
    const W first = inverse_diagonal[name];
    const W off = inverse_subdiagonal.empty() ? W{} : inverse_subdiagonal[name];
    if (off == W{}) {
      for (int v = 0; v < x.rows; ++v) x(v, j) = times(first, x(v, j));
      continue;
    }
    const W second = inverse_diagonal[front.names[0][++j]];
    for (int v = 0; v < x.rows; ++v) {
      const W given = x(v, j - 1);
      x(v, j - 1) = times(first, given) + times(mirrored(off, symmetry), x(v, j));
      x(v, j) = times(off, given) + times(second, x(v, j));
    }
  }
}

template <Scalar F>
void substitute(const FrontalFactors<F>& factors, const Block<Wide<F>>& x, Trans trans,
                Sweeps sweeps, const Team& team) {
  const Team workers = team.sized_for(tuning::kSupernodalSolveCycles * factors.tree->entries);
  if (x.rows == 1) {
    Substitution<F, 1>(factors, 1, trans).run(x, sweeps, workers);
  } else {
    Substitution<F, 0>(factors, x.rows, trans).run(x, sweeps, workers);
  }
}

#define TREADLE_INSTANTIATE(F) template struct FrontalFactors<F>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)
TREADLE_INSTANTIATE_FUNCTION(substitute);

}  // namespace treadle::detail
