#pragma once

#include <cstdint>

#include "core/scalar.hpp"

namespace treadle::detail {

/// What a factorisation relies on, from the most to the least.
enum class Symmetry : std::uint8_t {
  definite,   ///< and Hermitian
  hermitian,  ///< as every real symmetric matrix is
  symmetric,  ///< and complex
  none,
};

/// The number of triangles that are factored and stored.
constexpr int sides_of(Symmetry symmetry) {
  return symmetry == Symmetry::none ? 2 : 1;
}

/// a(j, i), given a(i, j).
template <Scalar T>
constexpr T mirrored(T value, Symmetry symmetry) {
  return symmetry <= Symmetry::hermitian ? conjugate(value) : value;
}

}  // namespace treadle::detail
