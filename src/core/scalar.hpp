// Arithmetic that reads the same for real and complex scalars.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>
#include <limits>

#include <treadle/core/scalar.hpp>

/// Expands `apply(T)` for each Scalar, to instantiate templates that live in a source file.
#define TREADLE_FOR_EACH_REAL(apply) apply(float) apply(double)
#define TREADLE_FOR_EACH_SCALAR(apply) \
  TREADLE_FOR_EACH_REAL(apply) apply(std::complex<float>) apply(std::complex<double>)

/// The same for one class, or one function that is not overloaded, whose signature need not be
/// repeated.
// NOLINTBEGIN(*-macro-parentheses): the arguments are names of templates
#define TREADLE_INSTANTIATE_CLASS(name)     \
  template class name<float>;               \
  template class name<double>;              \
  template class name<std::complex<float>>; \
  template class name<std::complex<double>>
#define TREADLE_INSTANTIATE_FUNCTION(name)                                \
  template decltype(name<float>) name<float>;                             \
  template decltype(name<double>) name<double>;                           \
  template decltype(name<std::complex<float>>) name<std::complex<float>>; \
  template decltype(name<std::complex<double>>) name<std::complex<double>>
/// Likewise, for what exists only in double precision.
#define TREADLE_INSTANTIATE_WIDE_CLASS(name) \
  template class name<double>;               \
  template class name<std::complex<double>>
#define TREADLE_INSTANTIATE_WIDE_FUNCTION(name) \
  template decltype(name<double>) name<double>; \
  template decltype(name<std::complex<double>>) name<std::complex<double>>
// NOLINTEND(*-macro-parentheses)

namespace treadle::detail {

template <Scalar T>
inline constexpr bool kIsComplex = !std::floating_point<T>;

template <Scalar T>
using Real = decltype(std::abs(T{}));

/// The double-precision type in which sums of T are kept.
template <Scalar T>
using Wide = std::conditional_t<kIsComplex<T>, std::complex<double>, double>;

template <Scalar T>
using Single = std::conditional_t<kIsComplex<T>, std::complex<float>, float>;

template <Scalar T>
inline constexpr bool kIsSingle = std::same_as<T, Single<T>>;

template <Scalar T>
inline constexpr double kEpsilon = std::numeric_limits<Real<T>>::epsilon();

/// With no tolerance named: the error that a solution may have, over its largest value.
template <Scalar T>
inline constexpr double kDefaultError = kIsSingle<T> ? 1e-4 : 1e-9;

/// The power of two at or below `size`, kept where R can hold both it and its inverse. Scaling by
/// it changes no digit.
template <std::floating_point R>
R power_of_two_below(double size) {
  constexpr int kLimit = std::numeric_limits<R>::max_exponent - 2;
  constexpr int kBias = 1023;
  const auto exponent = static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52 & 0x7ff);
  const std::uint64_t kept = std::clamp(exponent, kBias - kLimit, kBias + kLimit);
  return size == 0 ? 1 : static_cast<R>(std::bit_cast<double>(kept << 52));
}

/// 1 / value, or 0 where that is not a finite number.
template <Scalar T>
T inverse_or_zero(T value) {
  const T inverse = T{1} / value;
  return std::isfinite(std::abs(inverse)) ? inverse : T{};
}

/// 1 / size, kept finite for a subnormal size.
template <std::floating_point R>
R finite_inverse(R size) {
  return std::min(1 / size, std::numeric_limits<R>::max());
}

/// The least and the largest of some sizes, leaving out zeros.
struct SizeRange {
  double least = HUGE_VAL;
  double most = 0;

  void include(double size) { *this = *this + SizeRange{size > 0 ? size : HUGE_VAL, size}; }
  friend SizeRange operator+(const SizeRange& a, const SizeRange& b) {
    return {std::min(a.least, b.least), std::max(a.most, b.most)};
  }
};

template <Scalar T>
constexpr T conjugate(T value) {
  if constexpr (kIsComplex<T>) {
    return std::conj(value);
  } else {
    return value;
  }
}

/// a b by the textbook formula, which vectorises. It may turn an infinity into NaN.
template <Scalar T>
constexpr T times(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  } else {
    return a * b;
  }
}

/// The larger of the real and the imaginary part: |value|, to within a factor of sqrt(2).
template <Scalar T>
Real<T> max_norm(T value) {
  if constexpr (kIsComplex<T>) {
    return std::max(std::abs(value.real()), std::abs(value.imag()));
  } else {
    return std::abs(value);
  }
}

/// The real part of conj(a) b, in double precision.
template <Scalar T>
constexpr double real_dot(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return real_dot(a.real(), b.real()) + real_dot(a.imag(), b.imag());
  } else {
    return double{a} * double{b};
  }
}

/// Its imaginary part.
template <Scalar T>
constexpr double imag_dot(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return real_dot(a.real(), b.imag()) - real_dot(a.imag(), b.real());
  } else {
    return 0;
  }
}

/// The number whose parts were summed.
template <Scalar T>
constexpr Wide<T> from_parts(double real, [[maybe_unused]] double imag) {
  if constexpr (kIsComplex<T>) {
    return {real, imag};
  } else {
    return real;
  }
}

/// |value * factor|^2, in double precision.
template <Scalar T>
constexpr double squared(T value, double factor = 1) {
  const Wide<T> scaled = Wide<T>(value) * factor;
  return real_dot(scaled, scaled);
}

template <Scalar T>
bool is_finite(T value) {
  return std::isfinite(std::real(value)) && std::isfinite(std::imag(value));
}

template <std::floating_point T>
constexpr auto bits_of(T value) {
  return std::bit_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(value);
}

/// Equality as lossless storage needs it: 0 differs from -0, and a NaN equals itself.
template <Scalar T>
constexpr bool same_bits(T a, T b) {
  return bits_of(std::real(a)) == bits_of(std::real(b)) &&
         bits_of(std::imag(a)) == bits_of(std::imag(b));
}

}  // namespace treadle::detail
