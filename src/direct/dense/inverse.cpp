#include "direct/dense/inverse.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace treadle::detail {
namespace {

/// Gauss-Jordan elimination with complete pivoting. It permutes index lists, not the entries.
template <Scalar W>
class GaussJordan {
 public:
  GaussJordan(std::span<const W> a, int size)
      : size_(size), a_(a.begin(), a.end()), scales_(size, 1), rows_(size), columns_(size) {
    for (int i = 0; i < size; ++i) {
      if (at(i, i) != W{}) scales_[i] = 1 / std::sqrt(std::abs(at(i, i)));
    }
    for (int k = 0; k < size * size; ++k) a_[k] = a_[k] * scales_[k / size] * scales_[k % size];
    std::iota(rows_.begin(), rows_.end(), 0);
    std::iota(columns_.begin(), columns_.end(), 0);
  }

  /// Makes the largest entry that is left the pivot of step k, and returns its size.
  double choose_pivot(int k) {
    double largest = 0;
    std::pair place(k, k);
    for (int i = k; i < size_; ++i) {
      for (int j = k; j < size_; ++j) {
        const double square = std::norm(at(rows_[i], columns_[j]));
        if (square <= largest) continue;
        largest = square;
        place = {i, j};
      }
    }
    std::swap(rows_[k], rows_[place.first]);
    std::swap(columns_[k], columns_[place.second]);
    return std::sqrt(largest);
  }

  void eliminate(int k) {
    const int row = rows_[k];
    const int column = columns_[k];
    const W inverse = W{1} / std::exchange(at(row, column), W{1});
    for (int j = 0; j < size_; ++j) at(row, j) *= inverse;
    for (int i = 0; i < size_; ++i) {
      if (i == row) continue;
      const W factor = std::exchange(at(i, column), W{});
      for (int j = 0; j < size_; ++j) at(i, j) -= factor * at(row, j);
    }
  }

  void write(int rank, std::span<W> inverse) {
    std::ranges::fill(inverse, W{});
    for (int k = 0; k < rank * rank; ++k) {
      const int i = columns_[k / rank];
      const int j = rows_[k % rank];
      inverse[i * size_ + j] = at(rows_[k / rank], columns_[k % rank]) * scales_[i] * scales_[j];
    }
  }

 private:
  W& at(int i, int j) { return a_[i * size_ + j]; }

  int size_;
  std::vector<W> a_;
  std::vector<double> scales_;
  std::vector<int> rows_;  // of the pivots, and then the rest
  std::vector<int> columns_;
};

}  // namespace

template <Scalar W>
int invert_dense(std::span<W> a, int size, double negligible) {
  GaussJordan<W> elimination(a, size);
  int rank = 0;
  while (rank < size && elimination.choose_pivot(rank) > negligible) elimination.eliminate(rank++);
  elimination.write(rank, a);
  return rank;
}

template int invert_dense(std::span<double>, int, double);
template int invert_dense(std::span<std::complex<double>>, int, double);

}  // namespace treadle::detail
