// Systems for the solver's tests, and plain serial arithmetic to judge the answers by.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include <treadle/solve/solver.hpp>

#include "core/scalar.hpp"

namespace treadle::test {

using Exact = std::complex<long double>;

template <Scalar T>
class Entries {
 public:
  explicit Entries(int size) : Entries(size, size) {}
  Entries(int height, int width) : height_(height), width_(width) {}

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

  Csr<T> csr() const { return Csr<T>::from_triplets(height_, width_, rows_, columns_, values_); }

 private:
  int height_;
  int width_;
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

/// The same with a wind along the grid's lines, by central differences.
template <Scalar T>
Entries<T> convection(int side, detail::Real<T> shift, detail::Real<T> wind) {
  Entries<T> entries = diffusion<T>(side, shift);
  for (int i = 0; i < side * side; ++i) {
    if ((i + 1) % side != 0) entries.add(i, i + 1, wind).add(i + 1, i, -wind);
  }
  return entries;
}

/// [K G; G' 0] with a constraint for every other unknown, which stands between them. K has
/// `coupling` times a Laplacian besides its diagonal of about `mass`.
template <Scalar T>
Entries<T> saddle_point(int side, detail::Real<T> mass, detail::Real<T> coupling) {
  const int cells = side * side;
  const std::vector<T> masses = random_vector<T>(2 * cells, 7);
  Entries<T> entries(3 * cells);
  for (int cell = 0; cell < cells; ++cell) {
    const bool east = (cell + 1) % side != 0;
    const bool north = cell + side < cells;
    for (const int axis : {0, 1}) {
      const int face = 3 * cell + axis;
      const auto constrain = [&](int other, T sign) {
        entries.add(face, 3 * other + 2, sign).add(3 * other + 2, face, sign);
      };
      entries.add(face, face, mass * std::real(masses[2 * cell + axis]));
      constrain(cell, 1);
      if (axis == 0 ? east : north) constrain(cell + (axis == 0 ? 1 : side), -1);
      if (coupling > 0 && east) entries.join(face, face + 3, coupling);
      if (coupling > 0 && north) entries.join(face, face + 3 * side, coupling);
    }
  }
  return entries;
}

/// Random entries, 4 a row, and a full rank.
template <Scalar T>
Entries<T> rectangular(int height, int width) {
  const std::vector<T> values = random_vector<T>(4 * height, 3);
  std::mt19937 random(height);
  Entries<T> entries(height, width);
  for (int k = 0; k < 4 * height; ++k)
    entries.add(k / 4, static_cast<int>(random() % width), values[k]);
  for (int i = 0; i < std::min(height, width); ++i) entries.add(i, i, 9);
  return entries;
}

template <Scalar T>
Csr<T> scaled(Csr<T> a, detail::Real<T> factor) {
  for (T& value : a.values()) value *= factor;
  return a;
}

/// The same system with unknown i renamed `number(i)`.
template <Scalar T, class Number>
Csr<T> renamed(const Csr<T>& a, const Number& number) {
  Entries<T> entries(static_cast<int>(a.rows()));
  for (int i = 0; i < a.rows(); ++i) {
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k)
      entries.add(number(i), number(a.columns()[k]), a.values()[k]);
  }
  return entries.csr();
}

template <Scalar T>
Csr<T> shuffled_unknowns(const Csr<T>& a) {
  std::vector<int> numbers(a.rows());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, std::mt19937(1));
  return renamed(a, [&](int i) { return numbers[i]; });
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

/// The same options, with the residual as the test.
constexpr SolverOptions by_residual(SolverOptions options = {}, double rtol = 1e-8) {
  options.rtol = rtol;
  return options;
}

template <Scalar T>
struct Solution {
  std::vector<T> x;
  Report report;
};

/// x starts as NaN, so that reading it shows.
template <Scalar T>
Solution<T> solved(const Csr<T>& a, const std::vector<T>& b, const SolverOptions& options = {},
                   const SolverHints<T>& hints = {}) {
  std::vector<T> x(a.cols(), T(NAN));
  Report report = Solver<T>(a, options, hints).solve(b, x);
  return {std::move(x), std::move(report)};
}

/// For a random b, whose residual is checked.
template <Scalar T>
Report checked_report(const Csr<T>& a, const SolverOptions& options = {},
                      const SolverHints<T>& hints = {}) {
  const auto b = product(a, random_vector<T>(a.cols(), 11));
  auto [x, report] = solved(a, b, options, hints);
  EXPECT_TRUE(report.converged) << report.message;
  EXPECT_LE(true_residual(a, b, x), detail::kIsSingle<T> ? 1e-4 : 1e-8) << report.message;
  return std::move(report);
}

/// The message of the Error that `work` throws.
template <class Work>
std::string refusal_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

/// "cg jacobi too-slow, cg amg converged"
inline std::string steps_of(const Report& report) {
  std::string text;
  for (const Choice& step : report.choices) {
    text.append(text.empty() ? "" : ", ").append(name(step.method)).append(" ");
    text.append(name(step.preconditioner)).append(" ").append(name(step.reason));
  }
  return text;
}

}  // namespace treadle::test
