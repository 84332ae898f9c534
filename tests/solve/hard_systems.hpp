// Systems that a small residual does not solve, with solutions that are known exactly.
#pragma once

#include "solve/systems.hpp"

namespace treadle::test {

template <Scalar T>
struct KnownSystem {
  Csr<T> a;
  std::vector<T> b;
  std::vector<T> x;
};

/// The largest error of any element, relative to that element.
template <Scalar T>
double relative_error(const std::vector<T>& x, const std::vector<T>& right) {
  std::vector<T> ratios(x.size());
  std::ranges::transform(x, right, ratios.begin(), std::divides());
  return largest_difference(ratios, std::vector<T>(x.size(), 1));
}

/// A grounded chain of `size` nodes, from which as many hang by a conductance of 2^-`bits`. All
/// have the value 1.
template <Scalar T>
KnownSystem<T> weak_link(int size, int bits) {
  Entries<T> entries(2 * size);
  entries.add(0, 0, 1);
  for (int i = 1; i < 2 * size; ++i) {
    entries.join(i - 1, i, std::ldexp(detail::Real<T>{1}, i == size ? -bits : 0));
  }
  std::vector<T> b(2 * size);
  b[0] = 1;
  return {entries.csr(), b, std::vector<T>(2 * size, 1)};
}

/// Three interleaved chains that do not touch, whose entries and solutions are 2^`bits` apart.
template <Scalar T>
KnownSystem<T> unlike_fields(int size, int bits) {
  Entries<T> entries(3 * size);
  std::vector<T> x(3 * size);
  for (int i = 0; i < 3 * size; ++i) {
    const auto unit = std::ldexp(detail::Real<T>{1}, (i % 3 - 1) * bits);
    entries.add(i, i, 4 * unit);
    if (i >= 3) entries.join(i - 3, i, unit);
    x[i] = unit * static_cast<T>(1 + i % 5);
  }
  const Csr<T> a = entries.csr();
  return {a, product(a, x), x};
}

/// A line against Unix time, with errors that no line explains.
inline KnownSystem<double> line_against_time(int points) {
  Entries<double> entries(4 * points, 2);
  std::vector<double> b;
  for (int i = 0; i < 4 * points; ++i) {
    entries.add(i, 0, 1).add(i, 1, 1.7e9 + i);
    b.push_back(20 + 0.25 * i + (i % 4 == 0 || i % 4 == 3 ? 1 : -1));
  }
  return {entries.csr(), b, {20 - 0.25 * 1.7e9, 0.25}};
}

}  // namespace treadle::test
