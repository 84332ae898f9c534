#include "direct/multifrontal/worker.hpp"

#include <numeric>
#include <utility>

#include "core/doubled.hpp"

namespace treadle::detail {
namespace {

/// Two values with the pivot's determinant; its eigenvalues if it is Hermitian.
template <Scalar W>
std::array<W, 2> split_pivot(const PairPivot<W>& pivot) {
  const double mean = std::real(pivot.first + pivot.second) / 2;
  const double radius = std::hypot(std::real(pivot.first - pivot.second) / 2, std::abs(pivot.off));
  const double larger =
      pivot.symmetry == Symmetry::hermitian
          ? mean + std::copysign(radius, mean)
          : std::max({std::abs(pivot.first), std::abs(pivot.off), std::abs(pivot.second)});
  return {larger, pivot.determinant() / larger};
}

/// Whether delays have made a front far larger than it was planned.
bool has_outgrown(const Supernode& node, double summed) {
  const double height = summed + node.below;
  const double planned = node.height();
  return summed - node.width > tuning::kFewDelays && height > tuning::kMostFrontGrowth * planned;
}

}  // namespace

template <Scalar F>
Worker<F>::Worker(Job<F>& job)
    : job_(job),
      tree_(*job.factors.tree),
      symmetry_(job.factors.symmetry),
      sides_(sides_of(symmetry_)),
      values_(job.factors.values),
      names_(job.factors.names),
      local_rows_(tree_.columns()) {}

template <Scalar F>
void Worker<F>::reserve(const WorkSpace& space) {
  job_.on_growth(-std::exchange(excess_, 0));
  front_space_ = stacks_[0] = stacks_[1] = {};
  front_space_ = Buffer<F>(space.task_front);
  for (const int side : {0, 1}) stacks_[side] = Buffer<F>(space.stacks[side]);
  tops_ = {};
}

template <Scalar F>
void Worker<F>::factor(int s, int stacked_before, const Team& team) {
  const Supernode& node = tree_.supernodes.list[s];
  const Front<F> front = lay_out(s);
  const double entries = static_cast<double>(front.height()) * front.summed();
  for_bands(front.summed(), tuning::kFrontBand, 2 * entries, team,
            [&](int begin, int end) { load(node, front, begin, end); });
  if (front.summed() > node.width) add_delayed(node, front);
  const int pivots = eliminate(node, front, team);
  record_pivots(front, pivots);
  job_.factors.fronts[s] = store(front, pivots, team);

  Contribution<F>& own = job_.contributions[s];
  own.size = node.below;
  const std::int64_t size = sides_ * Triangle<F>{nullptr, node.below}.entries();
  const int side = job_.is_odd[s] ? 1 : 0;
  if (node.parent < stacked_before) {
    own.data = stacks_[side].data() + std::exchange(tops_[side], tops_[side] + size);
  } else {
    own.own = Buffer<F>(size);
    own.data = own.own.data();
  }
  contribute(front, pivots, own, team);
  for (const Child& child : children_) {
    const Contribution<F> used = std::move(*child.contribution);
    if (used.own.empty()) tops_[1 - side] = used.data - stacks_[1 - side].data();
    if (used.delayed > 0) job_.on_growth(-static_cast<double>(used.delayed_values.bytes()));
  }
}

/// The rows are the supernode's own, then those that its children delayed, and then those below.
template <Scalar F>
Front<F> Worker<F>::lay_out(int s) {
  const Supernode& node = tree_.supernodes.list[s];
  int summed = node.width;
  std::size_t places = 0;
  tree_.supernodes.for_children(s, [&](int child) {
    summed += job_.contributions[child].delayed;
    places += job_.contributions[child].size;
  });
  if (job_.pivoting.limits_fill && has_outgrown(node, summed)) throw TooMuchFill();

  const std::span<const int> below = tree_.rows_below(node);
  std::iota(&local_rows_[node.first], &local_rows_[node.end()], 0);
  for (int i = 0; i < node.below; ++i) local_rows_[below[i]] = summed + i;
  if (places_.size() < places) places_.resize(places);
  children_.clear();
  int* next = places_.data();
  tree_.supernodes.for_children(s, [&](int child) {
    children_.push_back({&job_.contributions[child], &job_.factors.fronts[child], next});
    for (const int row : tree_.rows_below(tree_.supernodes.list[child])) *next++ = local_rows_[row];
  });

  const int height = summed + node.below;
  const std::int64_t stride = stride_of_front<F>(height);
  if (const std::int64_t size = sides_ * stride * summed + kBlockPadding;
      size > front_space_.size()) {
    const std::int64_t planned = sides_ * stride_of_front<F>(node.height()) * node.width;
    const double excess = sizeof(F) * static_cast<double>(size - kBlockPadding - planned);
    job_.on_growth(excess - std::exchange(excess_, excess));
    front_space_ = {};
    front_space_ = Buffer<F>(size);
  }
  if (std::ssize(entries_) < summed) {
    entries_.resize(summed);
    pivot_space_.resize(2 * entries_.size());
  }
  Front<F> front{symmetry_, {}, {}, height, pivot_space_.data(), pivot_space_.data() + summed};
  for (int side = 0; side < sides_; ++side) {
    front.halves[side] = {front_space_.data() + side * stride * summed, height, summed, stride};
    front.names[side] = front.names[1] = names_.take(summed);
    std::iota(front.names[side], front.names[side] + node.width, node.first);
  }
  while (front.sparse_rows > summed && tree_.is_dense[below[front.sparse_rows - summed - 1]])
    --front.sparse_rows;
  return front;
}

/// Sums some fully summed columns, from A and from the children.
template <Scalar F>
void Worker<F>::load(const Supernode& node, const Front<F>& front, int begin, int end) {
  constexpr int kRowsAhead = 4;
  for (int side = 0; side < sides_; ++side) {
    const Block<F>& half = front.halves[side];
    const ScaledRows<W>& a = job_.sides[side];
    for (int j = begin; j < end; ++j) std::fill(&half(begin, j), half.column(j + 1), F{});
    for (int j = begin; j < std::min(end, node.width); ++j) {
      const int name = node.first + j;
      if (name + 2 * kRowsAhead < tree_.columns()) {
        prefetch(a.offsets + tree_.order[name + 2 * kRowsAhead], 0);
        const std::int64_t ahead = a.offsets[tree_.order[name + kRowsAhead]];
        prefetch<2 * kCacheLine>(a.columns + ahead, 0);
        prefetch<3 * kCacheLine>(a.values + ahead, 0);
      }
      const int row = tree_.order[name];
      F* const column = half.column(j);
      F unused;
      for (auto k = a.offsets[row], last = a.offsets[row + 1]; k < last; ++k) {
        const int other = tree_.places[a.columns[k]];
        const int place = local_rows_[std::max(other, name)];
        *(other >= name ? column + place : &unused) = F(mirrored(a.scaled(row, k), symmetry_));
      }
      if (side == 0) entries_[j] = std::real(column[j]);
    }
    add_children(half, side, begin, end);
  }
}

template <Scalar F>
void Worker<F>::add_children(const Block<F>& half, int side, int begin, int end) const {
  for (const Child& child : children_) {
    const Triangle<F> from = child.contribution->half(side);
    for (int j = begin == 0 ? 0 : child.count_before(begin); j < from.size && child.places[j] < end;
         ++j) {
      extend_add(half.column(child.places[j]), from.column(j), child.places, j, from.size);
    }
  }
}

template <Scalar F>
void Worker<F>::add_delayed(const Supernode& node, const Front<F>& front) {
  int first = node.width;
  for (const Child& child : children_) {
    const int count = child.contribution->delayed;
    for (int side = 0; side < sides_ && count > 0; ++side) {
      std::copy_n(child.factored->names[side] + child.factored->pivots(), count,
                  front.names[side] + first);
      const Block<F> from = child.contribution->delayed_half(side);
      const Block<F>& to = front.halves[side];
      const Block<F>& across = front.halves[sides_ - 1 - side];
      for (int j = 0; j < count; ++j) {
        std::copy(&from(j, j), &from(count, j), &to(first + j, first + j));
        for (int i = count; i < from.rows; ++i) {
          const int place = child.places[i - count];
          if (place < node.width) {
            across(first + j, place) = mirrored(from(i, j), symmetry_);
          } else {
            to(place, first + j) = from(i, j);
          }
        }
      }
    }
    first += count;
  }
}

/// Returns the number of pivots. A root can delay nothing, and takes what is left as null.
template <Scalar F>
int Worker<F>::eliminate(const Supernode& node, const Front<F>& front, const Team& team) try {
  const int pivots = sides_ == 2 ? factor_lu(front, job_.pivoting, team)
                                 : factor_ldlt(front, job_.pivoting, entries_.data(), team);
  if (node.below > 0) return pivots;
  for (int j = pivots; j < front.summed(); ++j) {
    front.diagonal[j] = front.subdiagonal[j] = F{};
    for (const Block<F>& half : std::span(front.halves).first(sides_))
      std::fill(&half(j, j), &half(half.rows, j), F{});
  }
  return front.summed();
} catch (const BadPivot& bad) {
  throw BadPivot(tree_.order[node.first + bad.row], bad.pivot);
}

template <Scalar F>
void Worker<F>::record_pivots(const Front<F>& front, int pivots) {
  FrontalFactors<F>& factors = job_.factors;
  const auto record = [&](int j, W value, W inverse, W below) {
    const int name = front.names[0][j];
    if (!(max_norm(value) >= job_.pivoting.least))
      throw BadPivot(tree_.order[name], std::real(value));
    job_.pivots[name] = {value, tree_.order[name], tree_.order[front.names[1][j]]};
    factors.inverse_diagonal[name] = inverse;
    if (!factors.inverse_subdiagonal.empty()) factors.inverse_subdiagonal[name] = below;
  };
  for (int j = 0; j < pivots; ++j) {
    const W value = front.diagonal[j];
    if (front.subdiagonal[j] == F{}) {
      record(j, value, value == W{} ? W{1} : reciprocal(value), W{});
      continue;
    }
    const PairPivot<W> pair{value, front.subdiagonal[j], front.diagonal[j + 1], symmetry_};
    const PairPivot<W> inverse = pair.inverse();
    const auto [first, second] = split_pivot(pair);
    record(j, first, inverse.first, inverse.off);
    record(++j, second, inverse.second, W{});
  }
}

template <Scalar F>
FactoredFront<F> Worker<F>::store(const Front<F>& front, int pivots, const Team& team) {
  FactoredFront<F> stored{front.summed(), {front.names[0], front.names[1]}, {}};
  F* const scales = front.subdiagonal;  // which L U does without
  for (int j = 0; sides_ == 2 && j < pivots; ++j)
    scales[j] = F(job_.factors.inverse_diagonal[front.names[0][j]]);
  for (int side = 0; side < sides_; ++side) {
    Trapezoid<F> half{nullptr, front.height(), pivots};
    half.data = values_.take(half.size());
    for_bands(pivots, tuning::kFrontBand, 2.0 * half.size(), team, [&](int begin, int end) {
      half.pack(front.halves[side], begin, end, side == 1 ? scales : nullptr);
    });
    stored.halves[side] = stored.halves[1] = half;
  }
  return stored;
}

/// To a tile of the front that lies in its contribution, which begins after `summed` rows.
template <Scalar F>
void Worker<F>::add_children(const Triangle<F>& half, int side, const Tile& tile,
                             int summed) const {
  for (const Child& child : children_) {
    const Triangle<F> from = child.contribution->half(side);
    const int left = child.count_before(tile.left);
    const int top = tile.top == tile.left ? left : child.count_before(tile.top);
    const int bottom =
        tile.bottom == summed + half.size ? from.size : child.count_before(tile.bottom);
    for (int j = left; j < from.size && child.places[j] < tile.right; ++j) {
      extend_add(half.column(child.places[j] - summed) - summed, from.column(j), child.places,
                 std::max(j, top), bottom);
    }
  }
}

/// Each tile gets the update of the pivots, and while it is in the cache the children's entries.
template <Scalar F>
void Worker<F>::contribute(const Front<F>& front, int pivots, Contribution<F>& to,
                           const Team& team) {
  const int summed = front.summed();
  for_tiles({to.size, to.size, Uplo::lower, sides_ * (2 + gemm_cycles<F>(pivots))}, team,
            [&](const Tile& within) {
              const Tile tile{summed + within.top, summed + within.bottom, summed + within.left,
                              summed + within.right};
              for (int side = 0; side < sides_; ++side) {
                const Triangle<F> half = to.half(side);
                if (sides_ == 1) {
                  subtract_ldlt(front, 0, pivots, tile, half.block(within), Beta::zero);
                } else {
                  gemm<F>({front.halves[side].rows_in(tile.top, tile.bottom).cols_in(0, pivots),
                           front.halves[1 - side].rows_in(tile.left, tile.right).cols_in(0, pivots),
                           tile.top == tile.left ? Uplo::lower : Uplo::full},
                          half.block(within), Beta::zero);
                }
                add_children(half, side, tile, summed);
              }
            });

  to.delayed = summed - pivots;
  if (to.delayed == 0) return;
  const std::int64_t size = std::int64_t{sides_} * to.delayed * (to.delayed + to.size);
  job_.on_growth(static_cast<double>(size * sizeof(F)));
  to.delayed_values = Buffer<F>(size);
  for (int side = 0; side < sides_; ++side) {
    const Block<F> from = front.halves[side].rows_from(pivots).cols_from(pivots);
    for (int j = 0; j < to.delayed; ++j)
      std::copy(&from(j, j), &from(from.rows, j), &to.delayed_half(side)(j, j));
  }
}

TREADLE_INSTANTIATE_CLASS(Worker);

}  // namespace treadle::detail
