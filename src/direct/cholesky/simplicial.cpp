#include "direct/cholesky/simplicial.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "direct/tuning.hpp"

namespace treadle::detail {

template <Scalar T>
SimplicialFactor<T>::SimplicialFactor(std::shared_ptr<const Analysis> analysis)
    : Factor<T>(std::move(analysis)),
      pattern_(std::get<SimplicialPattern>(this->analysis().symbolic)),
      rows_(pattern_.offsets[pattern_.parents.size()]),
      values_(rows_.size()),
      pivots_(pattern_.parents.size()) {}

// Up-looking, as in Davis's LDL: row k comes from a sparse triangular solve, L y = A(:k, k). The
// pattern of y is the row subtree, the reach of A(:k, k) in the elimination tree.
template <Scalar T>
SmallestPivot SimplicialFactor<T>::factorise(const Rows<T>& a, const FactorOptions& options,
                                             const Team&) {
  const Analysis& analysis = this->analysis();
  const auto size = static_cast<int>(a.rows);
  const auto sign = static_cast<Real<T>>(options.sign);
  auto held = work_space_.borrow(size);
  T* const y = held.data();
  Buffer<int> lengths(size);  // of the columns so far
  Buffer<int> visited_in_row(size);
  Buffer<int> stack(size);
  SmallestPivot smallest;

  for (int k = 0; k < size; ++k) {
    y[k] = T{};
    lengths[k] = 0;
    visited_in_row[k] = k;
    int top = size;
    for (auto at = a.offsets[analysis.order[k]]; at < a.offsets[analysis.order[k] + 1]; ++at) {
      int j = analysis.inverse_order[a.columns[at]];
      if (j > k) continue;
      y[j] = sign * conjugate(a.values[at]);
      int path = 0;
      for (; std::exchange(visited_in_row[j], k) != k; j = pattern_.parents[j]) stack[path++] = j;
      while (path > 0) stack[--top] = stack[--path];
    }

    const Real<T> entry = std::real(std::exchange(y[k], T{}));
    Real<T> pivot = entry;
    for (const int j : std::span(stack).subspan(top)) {
      const T solved = std::exchange(y[j], T{});
      const std::int64_t end = pattern_.offsets[j] + lengths[j]++;
      for (auto at = pattern_.offsets[j]; at < end; ++at) y[rows_[at]] -= values_[at] * solved;
      rows_[end] = k;
      values_[end] = conjugate(solved) / pivots_[j];
      pivot -= std::real(values_[end] * solved);
    }
    pivots_[k] = checked_pivot(pivot, entry, k, options.remedy);
    smallest.include(k, pivot, entry);
  }
  return smallest;
}

template <Scalar T>
void SimplicialFactor<T>::solve(const T* b, T* x, std::int64_t vectors, const Team& team) const {
  const std::int64_t size = pivots_.size();
  const std::int64_t batches = vectors / tuning::kSimplicialRhsBatch;
  const std::int64_t sweeps = batches + vectors % tuning::kSimplicialRhsBatch;
  const std::int64_t cycles = tuning::kSimplicialSolveCycles * this->analysis().entries * sweeps;
  team.one_a_processor().sized_for(cycles).for_each(sweeps, [&](std::int64_t sweep) {
    const std::int64_t start =
        size * (sweep + std::min(sweep, batches) * (tuning::kSimplicialRhsBatch - 1));
    sweep < batches ? solve_batch<tuning::kSimplicialRhsBatch>(b + start, x + start)
                    : solve_batch<1>(b + start, x + start);
  });
}

template <Scalar T>
template <int kVectors>
void SimplicialFactor<T>::solve_batch(const T* b, T* x) const {
  const std::int64_t size = pivots_.size();
  const Buffer<int>& order = this->analysis().order;
  auto held = work_space_.borrow(kVectors * size);
  const auto y = [data = held.data()](std::int64_t j) { return data + kVectors * j; };
  std::array<T, kVectors> own{};

  for (std::int64_t j = 0; j < size; ++j) {
    for (int v = 0; v < kVectors; ++v) y(j)[v] = b[v * size + order[j]];
  }
  for (std::int64_t j = 0; j < size; ++j) {
    std::copy_n(y(j), kVectors, own.begin());
    for (auto at = pattern_.offsets[j]; at < pattern_.offsets[j + 1]; ++at) {
      const T l = values_[at];
      for (int v = 0; v < kVectors; ++v) y(rows_[at])[v] -= l * own[v];
    }
  }
  for (std::int64_t j = size; j-- > 0;) {
    for (int v = 0; v < kVectors; ++v) own[v] = y(j)[v] / pivots_[j];
    // Descending rows, so that the most recently computed y is needed last.
    for (auto at = pattern_.offsets[j + 1]; at-- > pattern_.offsets[j];) {
      for (int v = 0; v < kVectors; ++v) own[v] -= conjugate(values_[at]) * y(rows_[at])[v];
    }
    for (int v = 0; v < kVectors; ++v) x[v * size + order[j]] = y(j)[v] = own[v];
  }
}

template <Scalar T>
double SimplicialFactor<T>::log_determinant() const {
  double sum = 0;
  for (const double pivot : pivots_) sum += std::log(pivot);
  return sum;
}

TREADLE_INSTANTIATE_CLASS(SimplicialFactor);

}  // namespace treadle::detail
