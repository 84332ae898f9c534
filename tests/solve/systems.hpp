// Systems for the solver's tests, and plain serial arithmetic to judge the answers by.
#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <random>
#include <vector>

#include <treadle/solve/solver.hpp>

#include "core/scalar.hpp"

namespace treadle::test {

using Exact = std::complex<long double>;

template <Scalar T>
class Entries {
 public:
  explicit Entries(int size) : size_(size) {}

  Entries& add(int i, int j, T value) {
    rows_.push_back(i);
    columns_.push_back(j);
    values_.push_back(value);
    return *this;
  }

  /// Adds a positive semidefinite 2 x 2 block.
  void join(int i, int j, T weight) {
    add(i, i, std::abs(weight)).add(j, j, std::abs(weight));
    add(i, j, -weight).add(j, i, -detail::conjugate(weight));
  }

  Csr<T> csr() const { return Csr<T>::from_triplets(size_, size_, rows_, columns_, values_); }

 private:
  int size_;
  std::vector<std::int32_t> rows_;
  std::vector<std::int32_t> columns_;
  std::vector<T> values_;
};

/// Real parts in [1, 3], imaginary parts in [-1, 1].
template <Scalar T>
std::vector<T> random_vector(std::int64_t size, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<detail::Real<T>> noise(-1, 1);
  std::vector<T> values(size);
  for (T& value : values) {
    value = 2 + noise(random);
    if constexpr (detail::kIsComplex<T>) value.imag(noise(random));
  }
  return values;
}

/// Diffusion on a square grid with random conductances. Real and without `shift`, it is a Neumann
/// problem: singular, with the constants as its null space.
template <Scalar T>
Entries<T> diffusion(int side, detail::Real<T> shift, unsigned seed = 1) {
  const std::vector<T> weights = random_vector<T>(2 * side * side, seed);
  Entries<T> entries(side * side);
  for (int i = 0; i < side * side; ++i) {
    entries.add(i, i, shift);
    if ((i + 1) % side != 0) entries.join(i, i + 1, weights[2 * i]);
    if (i + side < side * side) entries.join(i, i + side, weights[2 * i + 1]);
  }
  return entries;
}

template <Scalar T>
Exact row_times(const Csr<T>& a, std::int64_t i, const std::vector<T>& x) {
  Exact sum;
  for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
    sum += Exact(a.values()[k]) * Exact(x[a.columns()[k]]);
  }
  return sum;
}

template <Scalar T>
std::vector<T> product(const Csr<T>& a, const std::vector<T>& x) {
  std::vector<T> y(a.rows());
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    if constexpr (detail::kIsComplex<T>) {
      y[i] = T(row_times(a, i, x));
    } else {
      y[i] = static_cast<T>(row_times(a, i, x).real());
    }
  }
  return y;
}

template <Scalar T>
double true_residual(const Csr<T>& a, const std::vector<T>& b, const std::vector<T>& x) {
  long double r_r = 0;
  long double b_b = 0;
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    r_r += std::norm(Exact(b[i]) - row_times(a, i, x));
    b_b += std::norm(Exact(b[i]));
  }
  return static_cast<double>(std::sqrt(r_r / b_b));
}

template <Scalar T>
double largest_difference(const std::vector<T>& x, const std::vector<T>& y) {
  double largest = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double difference = std::abs(x[i] - y[i]);
    if (!(difference <= largest)) largest = std::isnan(difference) ? HUGE_VAL : difference;
  }
  return largest;
}

template <Scalar T>
struct Solution {
  std::vector<T> x;
  Report report;
};

/// x starts as NaN, so that reading it shows.
template <Scalar T>
Solution<T> solved(const Csr<T>& a, const std::vector<T>& b, const SolverOptions& options = {}) {
  std::vector<T> x(b.size(), T(NAN));
  Report report = Solver<T>(a, options).solve(b, x);
  return {std::move(x), std::move(report)};
}

}  // namespace treadle::test
