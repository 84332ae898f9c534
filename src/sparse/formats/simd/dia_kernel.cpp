// DIA SpMV. A row of a symmetric 7-point stencil moves 33 bytes of matrix in double precision, or 1
// if the coefficients are constant; CSR moves 88.
#include "sparse/formats/simd/dia_kernel.hpp"

#include <algorithm>
#include <array>

#include <treadle/core/prefetch.hpp>

#include "sparse/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sparse/formats/simd/dia_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sparse/formats/simd/epilogue-inl.hpp"
#include "sparse/formats/simd/spread-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {
namespace {

// Mask registers make masking free; without them it pays to branch round it.
constexpr bool kMasksAreFree = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;

template <class T>
using Tile = std::array<T, kTileRows>;

/// A zero-padded copy of the tile of x at `column`, for tiles that cross an end of x.
template <class T>
HWY_INLINE const T* clipped(const Operands<T>& operands, std::int64_t column, Tile<T>& spare) {
  for (std::int64_t r = 0; r < kTileRows; ++r) {
    spare[r] = column + r >= 0 && column + r < operands.cols ? operands.x[column + r] : 0;
  }
  return spare.data();
}

template <class T>
class TileSums {
 public:
  using D = TileTag<T>;

  HWY_INLINE TileSums() {
    for (auto& sum : sums_) sum = hn::Zero(D());
  }

  /// x is zeroed where there is no entry, because 0 times an infinity there would be NaN.
  template <bool kMasked, class Spread>
  HWY_INLINE void add(const Diagonal<T>& diagonal, std::int64_t row, const Spread& spread,
                      const T* x, TileMask mask) {
    if (diagonal.values == nullptr) {
      const auto constant = hn::Set(D(), diagonal.constant);
      for (int v = 0; v < kVectors; ++v) {
        sums_[v] = hn::MulAdd(constant, load<kMasked>(x, mask, v), sums_[v]);
      }
    } else {
      const T* const values = diagonal.values + (row + diagonal.shift);
      prefetch<sizeof(Tile<T>)>(values, tuning::kDiaBytesAhead);
      for (int v = 0; v < kVectors; ++v) {
        sums_[v] = hn::MulAdd(spread.values(values, v), load<kMasked>(x, mask, v), sums_[v]);
      }
    }
  }

  HWY_INLINE void store(T* to) const {
    for (int v = 0; v < kVectors; ++v) hn::StoreU(sums_[v], D(), to + v * kLanes);
  }

 private:
  static constexpr std::int64_t kLanes = hn::MaxLanes(D());
  static constexpr int kVectors = kTileRows / kLanes;

  template <bool kMasked>
  static HWY_INLINE hn::Vec<D> load(const T* x, TileMask mask, int v) {
    const auto all = hn::LoadU(D(), x + v * kLanes);
    if constexpr (!kMasked) return all;
    const TileMask rest = mask >> (v * kLanes);
    const std::array<std::uint8_t, 8> bits{static_cast<std::uint8_t>(rest),
                                           static_cast<std::uint8_t>(rest >> 8)};
    return hn::IfThenElseZero(hn::LoadMaskBits(D(), bits.data()), all);
  }

  hn::Vec<D> sums_[kVectors];  // NOLINT(*-avoid-c-arrays): std::array would drop the alignment
};

/// The tile of y from `first` on, which belongs to the tile of rows from `row` on.
template <class T, class Spread>
HWY_INLINE double multiply_tile(const DiaStrip<T>& strip, const TileMask* masks, std::int64_t row,
                                std::int64_t first, const Spread& spread,
                                const Operands<T>& operands, Tile<T>& spare) {
  TileSums<T> tile;
  for (const Diagonal<T>& diagonal : strip.diagonals) {
    const TileMask rows = *masks++;
    if (rows == 0) continue;
    const TileMask mask = spread.mask(rows);
    const std::int64_t column = first + diagonal.offset * spread.vectors();
    const bool inside = column >= 0 && column + kTileRows <= operands.cols;
    const T* const x = HWY_LIKELY(inside) ? operands.x + column : clipped(operands, column, spare);
    if (diagonal.prefetches_x) prefetch<sizeof(Tile<T>)>(x, tuning::kDiaBytesAhead);
    if (kMasksAreFree || mask != ~TileMask{0}) {
      tile.template add<true>(diagonal, row, spread, x, mask);
    } else {
      tile.template add<false>(diagonal, row, spread, x, mask);
    }
  }
  prefetch<sizeof(Tile<T>)>(operands.y + first, tuning::kDiaBytesAhead);
  const std::int64_t end = strip.end_row * spread.vectors();
  if (first + kTileRows <= end) {
    T* const sums = sums_destination(operands, first, spare.data());
    tile.store(sums);
    return finish_rows(TileTag<T>(), operands, first, kTileRows, sums);
  }
  tile.store(spare.data());
  double dot = 0;
  for (std::int64_t i = first; i < end; ++i) dot += operands.finish(i, spare[i - first]);
  return dot;
}

template <class Spread, class T>
HWY_NOINLINE double multiply_tiles(const DiaStrip<T> strip, const Operands<T> operands,
                                   std::int64_t vectors) {
  Spread spread(vectors);
  const TileMask* masks = strip.masks;
  Tile<T> spare{};
  double dot = 0;
  for (std::int64_t row = strip.first_row; row < strip.end_row; row += kTileRows) {
    prefetch(masks, tuning::kDiaBytesAhead);
    for (std::int64_t part = 0; part < spread.vectors(); ++part) {
      spread.go_to(part);
      dot += multiply_tile(strip, masks, row, row * spread.vectors() + part * kTileRows, spread,
                           operands, spare);
    }
    masks += strip.diagonals.size();
  }
  return dot;
}

double dia_float(const DiaStrip<float>& strip, const Operands<float>& operands,
                 std::int64_t vectors) {
  return (vectors == 1 ? multiply_tiles<OneToOne<float>, float>
                       : multiply_tiles<OneToMany<float>, float>)(strip, operands, vectors);
}
double dia_double(const DiaStrip<double>& strip, const Operands<double>& operands,
                  std::int64_t vectors) {
  return (vectors == 1 ? multiply_tiles<OneToOne<double>, double>
                       : multiply_tiles<OneToMany<double>, double>)(strip, operands, vectors);
}

}  // namespace
}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treadle::detail {

HWY_EXPORT(dia_float);
HWY_EXPORT(dia_double);

double multiply_strip(const DiaStrip<float>& strip, const Operands<float>& operands,
                      std::int64_t vectors) {
  return HWY_DYNAMIC_DISPATCH(dia_float)(strip, operands, vectors);
}
double multiply_strip(const DiaStrip<double>& strip, const Operands<double>& operands,
                      std::int64_t vectors) {
  return HWY_DYNAMIC_DISPATCH(dia_double)(strip, operands, vectors);
}

}  // namespace treadle::detail
#endif
