// SELL SpMV. In double precision an entry moves 10 bytes with a 16-bit column, 8 in a diagonal run,
// and none on a constant diagonal; CSR moves 12.
#include "sparse/formats/simd/sell_kernel.hpp"

#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sparse/formats/simd/sell_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sparse/formats/simd/epilogue-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {
namespace {

/// Two indices from one load, because loads are what limits a gather.
template <class Index>
HWY_INLINE std::array<std::size_t, 2> load_pair(const Index* indices) {
  constexpr int kBits = 8 * sizeof(Index);
  hwy::UnsignedFromSize<2 * sizeof(Index)> both = 0;
  std::memcpy(&both, indices, sizeof both);
  const std::size_t low = static_cast<std::make_unsigned_t<Index>>(both);
  const std::size_t high = both >> kBits;
  return std::endian::native == std::endian::little ? std::array{low, high} : std::array{high, low};
}

/// The vector of base[indices[0]], base[indices[1]], ... Plain loads are as fast as a gather
/// instruction on most processors, and several times faster on the rest.
template <class D, class T, class Index>
HWY_INLINE hn::Vec<D> gather(D d, const T* base, const Index* indices) {
  constexpr std::size_t kLanes = hn::MaxLanes(D());
  if constexpr (kLanes == 1) {
    return hn::LoadU(d, base + *indices);
#if HWY_TARGET != HWY_SCALAR
  } else if constexpr (kLanes * sizeof(T) > 16) {
    const hn::Half<D> half;
    return hn::Combine(d, gather(half, base, indices + kLanes / 2), gather(half, base, indices));
#endif
  } else {
    HWY_ALIGN T lanes[kLanes];  // NOLINT(*-avoid-c-arrays): the compiler keeps it in a register
    for (std::size_t lane = 0; lane < kLanes; lane += 2) {
      const auto [first, second] = load_pair(indices + lane);
      lanes[lane] = base[first];
      lanes[lane + 1] = base[second];
    }
    return hn::Load(d, lanes);
  }
}

template <class D, class T>
HWY_INLINE hn::Vec<D> load(D d, PlainValues<T> from, int lane) {
  return hn::LoadU(d, from.values + lane);
}
template <class D, class T>
HWY_INLINE hn::Vec<D> load(D d, DictionaryValues<T> from, int lane) {
  return gather(d, from.table, from.codes + lane);
}
template <class D, class T>
HWY_INLINE hn::Vec<D> load(D d, UniformValues<T> from, int /*lane*/) {
  return hn::Set(d, from.value);
}

/// A running sum for each of kRows rows, in vectors of at most kBytes.
template <class T, int kRows, std::size_t kBytes>
struct SliceSums {
  using D = hn::CappedTag<T, kBytes / sizeof(T)>;
  static constexpr int kLanes = hn::MaxLanes(D());
  static constexpr int kVectors = kRows / kLanes;

  HWY_INLINE SliceSums() {
    for (auto& sum : sums) sum = hn::Zero(D());
  }

  template <class Values>
  HWY_INLINE void add_consecutive(Values values, const T* x) {
    for (int v = 0; v < kVectors; ++v) {
      sums[v] = hn::MulAdd(load(D(), values, v * kLanes), hn::LoadU(D(), x + v * kLanes), sums[v]);
    }
  }

  template <class Values, class Index>
  HWY_INLINE void add_gathered(Values values, const T* x, const Index* columns) {
    for (int v = 0; v < kVectors; ++v) {
      sums[v] =
          hn::MulAdd(load(D(), values, v * kLanes), gather(D(), x, columns + v * kLanes), sums[v]);
    }
  }

  HWY_INLINE void store(T* to) const {
    for (int v = 0; v < kVectors; ++v) hn::StoreU(sums[v], D(), to + v * kLanes);
  }

  HWY_INLINE T total() const {
    auto sum = sums[0];
    for (int v = 1; v < kVectors; ++v) sum = hn::Add(sum, sums[v]);
    return hn::GetLane(hn::SumOfLanes(D(), sum));
  }

  hn::Vec<D> sums[kVectors];  // NOLINT(*-avoid-c-arrays): std::array would drop the alignment
};

// Joining single loads into wider vectors than this costs more than it saves.
template <class T>
using GatheredSums = SliceSums<T, kSliceRows, 16>;
// Wider vectors than this would slow the gathers down, on processors that lower their clock.
template <class T, int kRows>
using RunSums = SliceSums<T, kRows, 32>;

template <class T, class Values>
class WindowProduct {
 public:
  HWY_INLINE WindowProduct(const SellWindow<T>& window, Values values, const Operands<T>& operands,
                           T* sums)
      : row_numbers_(window.row_numbers),
        near_(window.near_columns),
        far_(window.far_columns),
        constants_(window.constants),
        values_(values),
        sums_(sums),
        next_x_(operands.x + window.columns.highest),
        next_y_(operands.y + window.first_row + window.rows) {}

  HWY_INLINE void run(std::span<const RowGroup> groups, const T* x, const T* near_x) {
    for (const RowGroup group : groups) {
      switch (group.kind) {
        case RowGroup::Kind::diagonal_run:
          if (group.rows < kMaxRunRows / 2) {
            diagonal_run<kMinRunRows>(group, x);
          } else {
            diagonal_run<kMaxRunRows / 2>(group, x);
          }
          break;
        case RowGroup::Kind::near_slices:
          slices(group, near_x, near_);
          break;
        case RowGroup::Kind::far_slices:
          slices(group, x, far_);
          break;
        case RowGroup::Kind::near_rows:
          single_rows(group, near_x, near_);
          break;
        case RowGroup::Kind::far_rows:
          single_rows(group, x, far_);
          break;
      }
    }
  }

 private:
  /// Two SIMD blocks, the first and the last kHalf rows. Where they overlap, both store the same
  /// sum.
  template <int kHalf>
  HWY_INLINE void diagonal_run(RowGroup run, const T* x) {
    constexpr std::size_t kRunBytes = 2 * kHalf * sizeof(T);
    const std::int64_t skip = run.rows - kHalf;
    RunSums<T, kHalf> top;
    RunSums<T, kHalf> bottom;
    for (const std::int64_t column : std::span(far_, run.length)) {
      const T* const from = x + (column < 0 ? ~column : column);
      prefetch<kRunBytes>(from, tuning::kSellVectorBytesAhead);
      if (column < 0) {
        const UniformValues<T> constant{*constants_++};
        top.add_consecutive(constant, from);
        bottom.add_consecutive(constant, from + skip);
      } else {
        values_.template prefetch<2 * kHalf>(tuning::kSellEntriesAhead);
        top.add_consecutive(values_, from);
        values_ += skip;
        bottom.add_consecutive(values_, from + skip);
        values_ += kHalf;
      }
    }
    far_ += run.length;
    T* const out = sums_ + *row_numbers_++;
    prefetch<kRunBytes>(out, tuning::kSellVectorBytesAhead);
    top.store(out);
    bottom.store(out + skip);
  }

  template <class Index>
  HWY_INLINE void step(GatheredSums<T>& sums, const T* x, const Index*& columns) {
    values_.template prefetch<kSliceRows>(tuning::kSellEntriesAhead);
    prefetch(columns, 2 * tuning::kSellEntriesAhead * sizeof(Index));
    sums.add_gathered(values_, x, columns);
    values_ += kSliceRows;
    columns += kSliceRows;
  }

  template <class Index>
  HWY_INLINE void slices(RowGroup group, const T* x, const Index*& columns) {
    for (int row = 0; row < group.rows; row += kSliceRows) {
      // Sorted rows defeat the hardware prefetcher, so the next window's x and y are fetched here.
      prefetch(next_x_, ahead_);
      prefetch(next_y_, ahead_);
      ahead_ += kSliceRows * sizeof(T);
      GatheredSums<T> slice;
      for (int k = 0; k < group.length; ++k) step(slice, x, columns);
      std::array<T, kSliceRows> lanes;  // NOLINT(*-member-init): stored next
      slice.store(lanes.data());
      for (const T sum : lanes) sums_[*row_numbers_++] = sum;
    }
  }

  template <class Index>
  HWY_INLINE void single_rows(RowGroup group, const T* x, const Index*& columns) {
    const int steps = group.length / kSliceRows;
    const int rest = group.length % kSliceRows;
    for (int row = 0; row < group.rows; ++row) {
      T sum = 0;
      if (steps > 0) {
        GatheredSums<T> lanes;
        for (int k = 0; k < steps; ++k) step(lanes, x, columns);
        sum = lanes.total();
      }
      values_.template prefetch<kSliceRows>(tuning::kSellEntriesAhead);
      for (int k = 0; k < rest; ++k) sum += values_[k] * x[columns[k]];
      values_ += rest;
      columns += rest;
      sums_[*row_numbers_++] = sum;
    }
  }

  const std::uint16_t* row_numbers_;
  const std::uint16_t* near_;
  const std::int32_t* far_;
  const T* constants_;
  Values values_;
  T* sums_;
  const T* next_x_;  // what the next window is likely to be the first to read
  const T* next_y_;
  std::size_t ahead_ = 0;
};

template <class T, class Values>
HWY_NOINLINE void sum_rows(const SellWindow<T>& window, Values values, const Operands<T>& operands,
                           T* sums) {
  WindowProduct<T, Values>(window, values, operands, sums)
      .run(window.groups, operands.x, operands.x + window.columns.base);
}

template <class T>
HWY_INLINE double multiply(const SellWindow<T>& window, const Operands<T>& operands) {
  std::array<T, kMaxWindowRows> spare;  // NOLINT(*-member-init): every row's sum is assigned
  T* const sums = sums_destination(operands, window.first_row, spare.data());
  std::visit([&](auto values) { sum_rows(window, values, operands, sums); }, window.values);
  return finish_rows(typename RunSums<T, kMinRunRows>::D(), operands, window.first_row, window.rows,
                     sums);
}

double sell_float(const SellWindow<float>& window, const Operands<float>& operands) {
  return multiply(window, operands);
}
double sell_double(const SellWindow<double>& window, const Operands<double>& operands) {
  return multiply(window, operands);
}

}  // namespace
}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treadle::detail {

HWY_EXPORT(sell_float);
HWY_EXPORT(sell_double);

double multiply_window(const SellWindow<float>& window, const Operands<float>& operands) {
  return HWY_DYNAMIC_DISPATCH(sell_float)(window, operands);
}
double multiply_window(const SellWindow<double>& window, const Operands<double>& operands) {
  return HWY_DYNAMIC_DISPATCH(sell_double)(window, operands);
}

}  // namespace treadle::detail
#endif
