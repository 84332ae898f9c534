// What a Krylov method and the space that it runs on know of each other.
//
// A space knows where vectors live, and how partial sums become global ones:
//
//   space.vector()            a work vector, whose elements are at data()
//   space.run(step)           step(i) for every element, as one pass; a Partial if it returns Sums
//   space.residual(b, x, r)   r = b - A x, summed in double precision
//   space.multiply_dot(x, y)  y = A x, and the real part of conj(x) . y as a Partial
//   space.total(partial)      the Sums over the whole space
//
// A step is a small struct of pointers and numbers with a constexpr call operator, so that a device
// can run it too. step(i) touches only element i of each vector. A step that runs in every
// iteration also lists the vectors that it reads in `inputs()`, for the space to fetch ahead.
#pragma once

#include <array>
#include <cstddef>

#include "core/scalar.hpp"

namespace treadle::detail {

template <Scalar T>
inline constexpr bool kIsSingle = !std::same_as<T, Wide<T>>;

template <std::size_t N>
using Sums = std::array<double, N>;

/// Sums over the elements at hand. Only the space can read them, so no method can forget to have
/// them totalled.
template <class Space, std::size_t N>
class [[nodiscard]] Partial {
  friend Space;
  explicit Partial(const Sums<N>& sums) : sums_(sums) {}
  Sums<N> sums_;
};

/// The real part of conj(a) b, in double precision.
template <Scalar T>
constexpr double real_dot(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return real_dot(a.real(), b.real()) + real_dot(a.imag(), b.imag());
  } else {
    return double{a} * double{b};
  }
}

/// |value * factor|^2, in double precision.
template <Scalar T>
constexpr double squared(T value, double factor) {
  const Wide<T> scaled = Wide<T>(value) * factor;
  return real_dot(scaled, scaled);
}

}  // namespace treadle::detail
