// Associative operations that know their identity.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

namespace treadle {
namespace detail {

/// Integers compute modulo 2^bits. A scan groups its operands freely, and a group may overflow
/// where no running total does.
template <class T>
constexpr decltype(auto) wrapping(const T& value) {
  if constexpr (std::integral<T>) {
    return static_cast<std::make_unsigned_t<decltype(+value)>>(+value);
  } else {
    return value;
  }
}

}  // namespace detail

struct Sum {
  template <class T>
  static constexpr T identity() {
    return T{};
  }
  template <class T>
  constexpr T operator()(const T& a, const T& b) const {
    return static_cast<T>(detail::wrapping(a) + detail::wrapping(b));
  }
};

struct Product {
  template <class T>
  static constexpr T identity() {
    return T{1};
  }
  template <class T>
  constexpr T operator()(const T& a, const T& b) const {
    return static_cast<T>(detail::wrapping(a) * detail::wrapping(b));
  }
};

/// A NaN wins, as in NumPy; ignoring it would make the operation depend on the grouping.
struct Min {
  template <class T>
  static constexpr T identity() {
    using Limits = std::numeric_limits<T>;
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  }
  template <class T>
  constexpr T operator()(const T& a, const T& b) const {
    return b < a || b != b ? b : a;  // NOLINT(misc-redundant-expression): true of NaN
  }
};

/// A NaN wins, as for Min.
struct Max {
  template <class T>
  static constexpr T identity() {
    using Limits = std::numeric_limits<T>;
    return Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest();
  }
  template <class T>
  constexpr T operator()(const T& a, const T& b) const {
    return a < b || b != b ? b : a;  // NOLINT(misc-redundant-expression): true of NaN
  }
};

struct Xor {
  template <class T>
  static constexpr T identity() {
    return T{};
  }
  template <class T>
  constexpr T operator()(const T& a, const T& b) const {
    return static_cast<T>(a ^ b);
  }
};

/// No monoid, but what undoes Sum: the default of adjacent_difference.
struct Difference {
  template <class T>
  constexpr T operator()(const T& a, const T& b) const {
    return static_cast<T>(detail::wrapping(a) - detail::wrapping(b));
  }
};

}  // namespace treadle
