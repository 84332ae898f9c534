// The arithmetic of products with a block of vectors (SpMM), and of complex products.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/scalar.hpp"

namespace treadle::detail {

/// A SIMD vector that may lie wherever an R may.
template <class R, int kWidth>
struct PackOf {
  using type [[gnu::vector_size(kWidth * sizeof(R)), gnu::aligned(sizeof(R)), gnu::may_alias]] = R;
};
template <class R>
struct PackOf<R, 1> {
  using type = R;
};

/// One element of each of K vectors. They are held in 128-bit registers, which every processor has
/// and which keep up with memory, so kernels on them are compiled only once.
template <Scalar T, int K>
class Lanes {
 public:
  [[gnu::always_inline]] static Lanes load(const T* from) {
    Lanes lanes;
    for (int p = 0; p < kPacks; ++p) lanes.packs_[p] = reinterpret_cast<const Pack*>(from)[p];
    return lanes;
  }

  [[gnu::always_inline]] void store(T* to) const {
    for (int p = 0; p < kPacks; ++p) reinterpret_cast<Pack*>(to)[p] = packs_[p];
  }

  /// From elements that lie `stride` apart.
  [[gnu::always_inline]] static Lanes load(const T* from, std::int64_t stride) {
    if (K == 1 || stride == 1) return load(from);
    Lanes lanes;
    if constexpr (K > 1) {
      for (int r = 0; r < kReals; ++r) {
        lanes.packs_[r / kWidth][r % kWidth] = reinterpret_cast<const R*>(from)[place(r, stride)];
      }
    }
    return lanes;
  }

  [[gnu::always_inline]] void store(T* to, std::int64_t stride) const {
    if (K == 1 || stride == 1) return store(to);
    if constexpr (K > 1) {
      for (int r = 0; r < kReals; ++r) {
        reinterpret_cast<R*>(to)[place(r, stride)] = packs_[r / kWidth][r % kWidth];
      }
    }
  }

  [[gnu::always_inline]] void add_to(T* to) const { (load(to) += *this).store(to); }

  [[gnu::always_inline]] Lanes& operator+=(const Lanes& other) {
    for (int p = 0; p < kPacks; ++p) packs_[p] += other.packs_[p];
    return *this;
  }

  /// Complex products take the textbook formula, as in SciPy and the BLAS.
  [[gnu::always_inline]] friend Lanes operator*(T factor, const Lanes& x) {
    Lanes product;
    for (int p = 0; p < kPacks; ++p) {
      product.packs_[p] = std::real(factor) * x.packs_[p];
      if constexpr (kIsComplex<T>) product.packs_[p] += factor.imag() * times_i(x.packs_[p]);
    }
    return product;
  }

 private:
  using R = Real<T>;
  static constexpr int kParts = kIsComplex<T> ? 2 : 1;
  static constexpr int kReals = K * kParts;
  static constexpr int kWidth = std::min<int>(kReals, 16 / sizeof(R));
  static constexpr int kPacks = kReals / kWidth;
  using Pack = typename PackOf<R, kWidth>::type;

  static std::int64_t place(int real, std::int64_t stride) {
    return real / kParts * stride * kParts + real % kParts;
  }

  [[gnu::always_inline]] static Pack times_i(Pack z) {
    if constexpr (kWidth == 2) {
      return Pack{z[1], z[0]} * Pack{-1, 1};
    } else {
      return Pack{z[1], z[0], z[3], z[2]} * Pack{-1, 1, -1, 1};
    }
  }

  Pack packs_[kPacks] = {};  // NOLINT(*-avoid-c-arrays): std::array would drop the attribute
};

}  // namespace treadle::detail
