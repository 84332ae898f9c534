#include "direct/dense/qr_triangle.hpp"

#include <array>
#include <numeric>

#include "direct/probe.hpp"

namespace treadle::detail {
namespace {

/// conj(u) . v over a block's column, in lanes that the compiler can keep in vector registers.
template <std::int64_t kLength, Scalar W>
W block_dot(const W* u, const W* v) {
  std::array<W, 8> lanes{};
  for (std::int64_t i = 0; i < kLength; i += lanes.size()) {
    for (std::size_t k = 0; k < lanes.size(); ++k) lanes[k] += conjugate(u[i + k]) * v[i + k];
  }
  return std::accumulate(lanes.begin(), lanes.end(), W{});
}

}  // namespace

template <Scalar W>
QrTriangle<W>::QrTriangle(const Rows<W>& a, std::span<const double> scales, const Team& team)
    : size_(a.cols), r_(size_ * size_) {
  std::vector<W> block(kBlockRows * size_);
  for (std::int64_t first = 0; first < a.rows; first += kBlockRows) {
    std::ranges::fill(block, W{});
    for (auto i = first; i < std::min(first + kBlockRows, a.rows); ++i) {
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        block[a.columns[k] * kBlockRows + i - first] = a.values[k] * scales[a.columns[k]];
      }
    }
    absorb(block, team);
  }
}

// Each reflection folds a column of the block into the diagonal of R above it.
template <Scalar W>
void QrTriangle<W>::absorb(std::vector<W>& block, const Team& team) {
  constexpr std::int64_t kColumnsAtOnce = 64;
  // Smaller values are nothing beside a column of length 1, and their squares would underflow.
  constexpr double kNegligibleSquares = 0x1p-800;
  for (std::int64_t j = 0; j < size_; ++j) {
    const W* const v = block.data() + j * kBlockRows;
    const double below = std::real(block_dot<kBlockRows>(v, v));
    if (below < kNegligibleSquares) continue;
    W& diagonal = column(j)[j];
    const double top = std::abs(diagonal);
    const double norm = std::sqrt(top * top + below);
    const W phase = top == 0 ? W{1} : diagonal / top;
    const W head = phase * (top + norm);
    const double tau = 1 / (norm * (top + norm));
    diagonal = -phase * norm;
    const std::int64_t rest = size_ - j - 1;
    team.sized_for(kBlockRows * rest)
        .for_ranges(rest, kColumnsAtOnce, [&](std::int64_t begin, std::int64_t end) {
          for (std::int64_t k = j + 1 + begin; k <= j + end; ++k) {
            W* const w = block.data() + k * kBlockRows;
            const W share = tau * (conjugate(head) * column(k)[j] + block_dot<kBlockRows>(v, w));
            column(k)[j] -= share * head;
            for (std::int64_t i = 0; i < kBlockRows; ++i) w[i] -= share * v[i];
          }
        });
  }
}

template <Scalar W>
bool QrTriangle<W>::has_full_rank(double epsilon) const {
  // A singular value is lost if it is within the rounding of the entries, or of the reflections.
  const double least = 4 * epsilon + 40 * kEpsilon<W>;
  std::vector<W> y = probe_vector<W>(size_);
  solve(y);
  return std::ranges::all_of(y, [=](W value) { return std::abs(value) * least < 1; });
}

template <Scalar W>
void QrTriangle<W>::solve_normal(std::span<W> g) const {
  for (std::int64_t j = 0; j < size_; ++j) {
    for (std::int64_t i = 0; i < j; ++i) g[j] -= conjugate(column(j)[i]) * g[i];
    g[j] /= conjugate(column(j)[j]);
  }
  solve(g);
}

template <Scalar W>
void QrTriangle<W>::solve(std::span<W> y) const {
  for (std::int64_t j = size_; j-- > 0;) {
    y[j] /= column(j)[j];
    for (std::int64_t i = 0; i < j; ++i) y[i] -= column(j)[i] * y[j];
  }
}

template class QrTriangle<double>;
template class QrTriangle<std::complex<double>>;

}  // namespace treadle::detail
