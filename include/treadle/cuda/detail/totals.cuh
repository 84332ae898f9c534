// What a scan on a device keeps of a stretch of elements.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <treadle/cuda/detail/operations.cuh>

namespace treadle::detail::gpu {

/// A product with an exponent of its own. That of a stretch may lie far outside the range of T,
/// although no running product does.
template <std::floating_point T>
class WideProduct {
 public:
  WideProduct() = default;
  __host__ __device__ explicit WideProduct(T value, std::int64_t exponent = 0) {
    int bits = 0;
    digits_ = std::frexp(value, &bits);
    exponent_ = exponent + bits;
  }

  __host__ __device__ explicit operator T() const {
    constexpr int kBeyondAnyRange = 1 << 20;
    if (exponent_ < -kBeyondAnyRange) return std::ldexp(digits_, -kBeyondAnyRange);
    return std::ldexp(digits_,
                      exponent_ > kBeyondAnyRange ? kBeyondAnyRange : static_cast<int>(exponent_));
  }

  __host__ __device__ WideProduct operator*(const WideProduct& other) const {
    return WideProduct(digits_ * other.digits_, exponent_ + other.exponent_);
  }

 private:
  T digits_ = 1;
  std::int64_t exponent_ = 0;
};

template <class T, class Op>
struct TotalOf : std::type_identity<T> {};
template <>
struct TotalOf<float, Sum> : std::type_identity<double> {};
template <std::floating_point T>
struct TotalOf<T, Product> : std::type_identity<WideProduct<T>> {};

/// The total since the last head of a segment, or of all elements if the stretch has none.
template <class Total>
struct Stretch {
  Total total;
  bool has_head;
};

/// Of two stretches that follow each other. It is associative if the operation is.
template <class Op>
struct Join {
  Op op;

  template <class Total>
  __device__ Stretch<Total> operator()(const Stretch<Total>& first,
                                       const Stretch<Total>& second) const {
    if (second.has_head) return second;
    return {combine(op, first.total, second.total), first.has_head};
  }
};

}  // namespace treadle::detail::gpu
