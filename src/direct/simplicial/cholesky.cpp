#include "direct/simplicial/cholesky.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace treadle::detail {

// The nodes of the compressed graph are expanded into columns.
template <Scalar W>
SimplicialCholesky<W>::SimplicialCholesky(const Elimination& tree, CholeskyOrdering ordering)
    : cost_(simplicial_cost<W>(tree.graph.rows(), static_cast<double>(tree.entries), tree.flops)),
      order_(tree.graph.rows()),
      places_(order_.size()),
      parents_(order_.size()),
      offsets_(order_.size() + 1, 0) {
  cost_.ordering = ordering;
  const Graph& graph = tree.graph;
  Buffer<int> firsts(graph.nodes() + 1, 0);  // the first column of each tree node
  for (int j = 0; j < graph.nodes(); ++j) firsts[j + 1] = firsts[j] + graph.weight(tree.nodes[j]);
  for (int j = 0; j < graph.nodes(); ++j) {
    for (int column = firsts[j]; column < firsts[j + 1]; ++column) {
      const int within = column - firsts[j];
      order_[column] = graph.rows_of(tree.nodes[j])[within];
      places_[order_[column]] = column;
      parents_[column] = column + 1 < firsts[j + 1] ? column + 1 : firsts[tree.parents[j]];
      offsets_[column + 1] = offsets_[column] + tree.column_counts[j] - within - 1;
    }
  }
}

// Up-looking, as in Davis's LDL: row k comes from a sparse triangular solve, L y = A(:k, k). The
// pattern of y is the row subtree, the reach of A(:k, k) in the elimination tree.
template <Scalar W>
void SimplicialCholesky<W>::compute(const ScaledRows<W>& a, const NumericOptions& options) {
  const auto size = static_cast<int>(a.rows);
  if (this->pivots_.empty()) {
    rows_ = Buffer<int>(offsets_[size]);
    values_ = Buffer<W>(rows_.size());
    inverse_pivots_ = Buffer<double>(size);
    this->pivots_ = Buffer<Pivot<W>>(size);
  }
  auto held = work_space_.borrow(size);
  W* const y = held.data();
  Buffer<int> lengths(size);  // of the columns so far
  Buffer<int> visited_in_row(size);
  Buffer<int> stack(size);

  for (int k = 0; k < size; ++k) {
    options.look_in_at_row(k, size);
    y[k] = W{};
    lengths[k] = 0;
    visited_in_row[k] = k;
    const int row = order_[k];
    int top = size;
    for (auto at = a.offsets[row]; at < a.offsets[row + 1]; ++at) {
      int j = places_[a.columns[at]];
      if (j > k) continue;
      y[j] = conjugate(a.scaled(row, at));
      int path = 0;
      for (; std::exchange(visited_in_row[j], k) != k; j = parents_[j]) stack[path++] = j;
      while (path > 0) stack[--top] = stack[--path];
    }

    const double entry = std::real(std::exchange(y[k], W{}));
    double pivot = entry;
    for (const int j : std::span(stack).subspan(top)) {
      const W solved = std::exchange(y[j], W{});
      const std::int64_t end = offsets_[j] + lengths[j]++;
      for (auto at = offsets_[j]; at < end; ++at) y[rows_[at]] -= times(values_[at], solved);
      rows_[end] = k;
      values_[end] = conjugate(solved) * inverse_pivots_[j];
      pivot -= real_dot(solved, solved) * inverse_pivots_[j];
    }
    pivot = checked_pivot(pivot, entry, row, options.pivoting.remedy);
    inverse_pivots_[k] = 1 / pivot;
    this->pivots_[k] = {pivot, row, row};
  }
  // An entry whose mirror image is not stored may leave places unused.
  for (int j = 0; j < size; ++j) {
    for (auto at = offsets_[j] + lengths[j]; at < offsets_[j + 1]; ++at) {
      rows_[at] = j;
      values_[at] = W{};
    }
  }
}

template <Scalar W>
void SimplicialCholesky<W>::solve(const Block<W>& x, Trans trans, Sweeps sweeps,
                                  const Team& team) const {
  constexpr int kBatch = tuning::kSimplicialRhsBatch;
  const int batches = x.rows / kBatch;
  const int passes = batches + x.rows % kBatch;
  const std::int64_t cycles = tuning::kSimplicialSolveCycles * (values_.size() + x.cols) * passes;
  team.one_a_processor().sized_for(cycles).for_each(passes, [&](std::int64_t pass) {
    const Block<W> some =
        x.rows_from(static_cast<int>(pass + std::min<std::int64_t>(pass, batches) * (kBatch - 1)));
    pass < batches ? solve_batch<kBatch>(some, trans, sweeps) : solve_batch<1>(some, trans, sweeps);
  });
}

template <Scalar W>
template <int kVectors>
void SimplicialCholesky<W>::solve_batch(const Block<W>& x, Trans trans, Sweeps sweeps) const {
  const std::int64_t size = order_.size();
  auto held = work_space_.borrow(kVectors * size);
  const Block<W> y{held.data(), kVectors, x.cols, kVectors};
  const auto turned = [=](W value) { return trans == Trans::none ? value : conjugate(value); };
  std::array<W, kVectors> own{};

  for (std::int64_t j = 0; j < size; ++j) {
    for (int v = 0; v < kVectors; ++v) y(v, j) = turned(x(v, order_[j]));
  }
  for (std::int64_t j = 0; sweeps != Sweeps::backward && j < size; ++j) {
    std::copy_n(y.column(j), kVectors, own.begin());
    for (auto at = offsets_[j]; at < offsets_[j + 1]; ++at) {
      const W l = values_[at];
      for (int v = 0; v < kVectors; ++v) y(v, rows_[at]) -= times(l, own[v]);
    }
    for (int v = 0; v < kVectors; ++v) y(v, j) = own[v] * inverse_pivots_[j];
  }
  for (std::int64_t j = size; j-- > 0;) {
    std::copy_n(y.column(j), kVectors, own.begin());
    // Descending rows, so that the most recently computed y is needed last.
    for (auto at = offsets_[j + 1]; sweeps != Sweeps::forward && at-- > offsets_[j];) {
      for (int v = 0; v < kVectors; ++v) own[v] -= times(conjugate(values_[at]), y(v, rows_[at]));
    }
    for (int v = 0; v < kVectors; ++v) x(v, order_[j]) = turned(y(v, j) = own[v]);
  }
}

TREADLE_INSTANTIATE_WIDE_CLASS(SimplicialCholesky);

}  // namespace treadle::detail
