// Arithmetic that reads the same for real and complex scalars.
#pragma once

#include <bit>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>

#include <treadle/core/scalar.hpp>

/// Expands `apply(T)` for each Scalar, to instantiate templates that live in a source file.
#define TREADLE_FOR_EACH_REAL(apply) apply(float) apply(double)
#define TREADLE_FOR_EACH_SCALAR(apply) \
  TREADLE_FOR_EACH_REAL(apply) apply(std::complex<float>) apply(std::complex<double>)

namespace treadle::detail {

template <Scalar T>
inline constexpr bool kIsComplex = !std::floating_point<T>;

template <Scalar T>
using Real = decltype(std::abs(T{}));

/// The double-precision type in which sums of T are kept.
template <Scalar T>
using Wide = std::conditional_t<kIsComplex<T>, std::complex<double>, double>;

template <Scalar T>
constexpr T conjugate(T value) {
  if constexpr (kIsComplex<T>) {
    return std::conj(value);
  } else {
    return value;
  }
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
