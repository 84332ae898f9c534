// Treadle's operations, for a device.
//
// nvcc would call the constexpr ones under --expt-relaxed-constexpr, but then also drops without a
// word any host code that a user's operation reaches through a constexpr function.
#pragma once

#include <cuda_runtime.h>

#include <concepts>
#include <type_traits>

#include <treadle/core/monoid.hpp>

namespace treadle::detail::gpu {

template <class T, class... Others>
inline constexpr bool kIsAnyOf = (std::same_as<T, Others> || ...);

template <class Op>
inline constexpr bool kIsOwnOperation = kIsAnyOf<Op, Sum, Product, Min, Max, Xor>;

/// op(a, b)
template <class Op, class T>
__device__ T combine(const Op& op, const T& a, const T& b) {
  using Wrapping = std::remove_cvref_t<decltype(wrapping(a))>;
  if constexpr (std::same_as<Op, Sum>) {
    return static_cast<T>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
  } else if constexpr (std::same_as<Op, Product>) {
    return static_cast<T>(static_cast<Wrapping>(a) * static_cast<Wrapping>(b));
  } else if constexpr (std::same_as<Op, Min>) {
    return b < a || b != b ? b : a;  // NOLINT(misc-redundant-expression): true of NaN
  } else if constexpr (std::same_as<Op, Max>) {
    return a < b || b != b ? b : a;  // NOLINT(misc-redundant-expression): true of NaN
  } else if constexpr (std::same_as<Op, Xor>) {
    return static_cast<T>(a ^ b);
  } else {
    return static_cast<T>(op(a, b));
  }
}

}  // namespace treadle::detail::gpu
