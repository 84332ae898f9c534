// Associative operations that know their identity.
#pragma once

#include <limits>

namespace treadle {

struct Sum {
  template <class T>
  static constexpr T identity() {
    return T{};
  }
  template <class T>
  constexpr T operator()(const T& a, const T& b) const {
    return static_cast<T>(a + b);
  }
};

struct Product {
  template <class T>
  static constexpr T identity() {
    return T{1};
  }
  template <class T>
  constexpr T operator()(const T& a, const T& b) const {
    return static_cast<T>(a * b);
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

}  // namespace treadle
