// BSR SpMV. A 3 x 3 block of doubles moves 76 bytes, and in a symmetric matrix serves 18 entries;
// CSR moves 216 for those.
#include "sparse/formats/simd/bsr_kernel.hpp"

#include <array>
#include <bit>
#include <numeric>

#include <treadle/core/prefetch.hpp>

#include "sparse/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sparse/formats/simd/bsr_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

/// Exactly N values in registers: the widest SIMD vector that they fill, and then the rest. Loads
/// and stores never overlap a neighbour's, which would defeat store forwarding.
template <class T, int N>
struct ShortVec {
  using D = hn::CappedTag<T, std::bit_floor(unsigned{N})>;
  static constexpr int kLanes = hn::MaxLanes(D());
  using Rest = ShortVec<T, N - kLanes>;

  hn::Vec<D> head;
  Rest rest;

  static HWY_INLINE ShortVec all(T value) { return {hn::Set(D(), value), Rest::all(value)}; }
  static HWY_INLINE ShortVec load(const T* from) {
    return {hn::LoadU(D(), from), Rest::load(from + kLanes)};
  }
  HWY_INLINE void store(T* to) const {
    hn::StoreU(head, D(), to);
    rest.store(to + kLanes);
  }
  HWY_INLINE void add_product(const ShortVec& a, const ShortVec& b) {
    head = hn::MulAdd(a.head, b.head, head);
    rest.add_product(a.rest, b.rest);
  }
  HWY_INLINE T plus_lanes(T sum) const {
    return rest.plus_lanes(sum + hn::GetLane(hn::SumOfLanes(D(), head)));
  }
};

template <class T>
struct ShortVec<T, 1> {
  T head;

  static HWY_INLINE ShortVec all(T value) { return {value}; }
  static HWY_INLINE ShortVec load(const T* from) { return {*from}; }
  HWY_INLINE void store(T* to) const { *to = head; }
  HWY_INLINE void add_product(const ShortVec& a, const ShortVec& b) { head += a.head * b.head; }
  HWY_INLINE T plus_lanes(T sum) const { return sum + head; }
};

template <class T>
struct ShortVec<T, 0> {
  static HWY_INLINE ShortVec all(T /*value*/) { return {}; }
  static HWY_INLINE ShortVec load(const T* /*from*/) { return {}; }
  HWY_INLINE void store(T* /*to*/) const {}
  HWY_INLINE void add_product(const ShortVec& /*a*/, const ShortVec& /*b*/) {}
  HWY_INLINE T plus_lanes(T sum) const { return sum; }
};

/// The products of one node's rows.
template <class T, int B>
class NodeSums {
 public:
  using Row = ShortVec<T, B>;

  HWY_INLINE NodeSums() : NodeSums(std::make_index_sequence<B>()) {}

  /// sums += block x
  HWY_INLINE void add(const T* block, const T* x) {
    prefetch<sizeof(T) * B * B>(block, tuning::kBsrBytesAhead);
    const Row x_block = Row::load(x);
    for (int r = 0; r < B; ++r) sums_[r].add_product(Row::load(block + r * B), x_block);
  }

  /// The same, and y += transpose(block) own
  HWY_INLINE void add_symmetric(const T* block, const T* x, const std::array<T, B>& own, T* y) {
    add(block, x);
    Row total = Row::load(y);
    for (int r = 0; r < B; ++r) total.add_product(Row::load(block + r * B), Row::all(own[r]));
    total.store(y);
  }

  HWY_INLINE std::array<T, B> totals() const {
    std::array<T, B> result{};
    for (int r = 0; r < B; ++r) result[r] = sums_[r].plus_lanes(-T{0});
    return result;
  }

 private:
  // On Arm, GCC does not compile Row's implicit constructor for the vectors' instruction set.
  template <std::size_t... kRow>
  HWY_INLINE explicit NodeSums(std::index_sequence<kRow...>)
      : sums_{(void(kRow), Row::all(0))...} {}

  std::array<Row, B> sums_;
};

template <class T, std::size_t B>
HWY_INLINE bool all_finite(const std::array<T, B>& values) {
  return std::isfinite(std::accumulate(values.begin() + 1, values.end(), values[0]));
}

// Padding times an infinity is NaN, so rows that meet one are done entry by entry instead.

template <class T>
HWY_NOINLINE T sum_entries(const BsrStrip<T>& strip, std::int64_t node, int r, const T* x) {
  const BsrPattern& pattern = *strip.pattern;
  const int size = pattern.size;
  T sum = 0;
  for (std::int64_t b = pattern.offsets[node]; b < pattern.offsets[node + 1]; ++b) {
    const T* const values = strip.values + (b * size + r) * size;
    for (int c = 0; c < size; ++c) {
      if (pattern.has_entry(b, r, c)) sum += values[c] * x[pattern.columns[b] + c];
    }
  }
  return sum;
}

template <class T>
HWY_NOINLINE void add_transposed_entries(const BsrStrip<T>& strip, std::int64_t node, int r, T own,
                                         T* y) {
  const BsrPattern& pattern = *strip.pattern;
  const int size = pattern.size;
  for (std::int64_t b = pattern.offsets[node]; b < pattern.offsets[node + 1] - 1; ++b) {
    const std::int64_t j = pattern.columns[b];
    T* const to = j < strip.first_own ? strip.buffer + (j - strip.first_own) : y + j;
    for (int c = 0; c < size; ++c) {
      if (pattern.has_entry(b, r, c)) to[c] += strip.values[(b * size + r) * size + c] * own;
    }
  }
}

/// Adds a node's blocks left of the diagonal to `sums`, and their transposes to earlier rows.
/// Returns the first block that it has not added.
template <class T, int B>
HWY_INLINE std::int64_t add_lower_blocks(const BsrStrip<T>& strip, std::int64_t node,
                                         const Operands<T>& operands, NodeSums<T, B>& sums) {
  const std::int32_t* const columns = strip.pattern->columns.data();
  const T* const values = strip.values;
  const T* const x = operands.x;
  const std::int64_t first_own = strip.first_own;
  const std::int64_t top = strip.pattern->first_rows[node + 1] - B;
  const std::int64_t diagonal = strip.pattern->offsets[node + 1] - 1;
  std::int64_t b = strip.pattern->offsets[node];
  std::array<T, B> own{};
  for (int r = 0; r < B; ++r) own[r] = operands.alpha * x[top + r];
  if (HWY_UNLIKELY(!all_finite(own))) {
    for (int r = 0; r < B; ++r) add_transposed_entries(strip, node, r, own[r], operands.y);
    return b;
  }
  for (; b < diagonal && columns[b] < first_own; ++b) {
    sums.add_symmetric(values + b * B * B, x + columns[b], own,
                       strip.buffer + (columns[b] - first_own));
  }
  for (; b < diagonal; ++b) {
    sums.add_symmetric(values + b * B * B, x + columns[b], own, operands.y + columns[b]);
  }
  sums.add(values + b * B * B, x + top);
  return b + 1;
}

template <class T, int B, bool kSymmetric>
HWY_NOINLINE double multiply_nodes(const BsrStrip<T> strip, const Operands<T> operands) {
  const std::int32_t* const first_rows = strip.pattern->first_rows.data();
  const std::int64_t* const offsets = strip.pattern->offsets.data();
  const std::int32_t* const columns = strip.pattern->columns.data();
  const T* const values = strip.values;
  const T* const x = operands.x;
  double dot = 0;
  for (std::int64_t node = strip.first_node; node < strip.end_node; ++node) {
    NodeSums<T, B> sums;
    std::int64_t b = offsets[node];
    const std::int64_t end = offsets[node + 1];
    const std::int64_t top = first_rows[node + 1] - B;
    prefetch(columns + b, tuning::kBsrBytesAhead / 4);
    if constexpr (kSymmetric) b = add_lower_blocks(strip, node, operands, sums);
    for (; b < end; ++b) sums.add(values + b * B * B, x + columns[b]);
    std::array<T, B> totals = sums.totals();
    if (HWY_UNLIKELY(!all_finite(totals))) {
      for (int r = 0; r < B; ++r) totals[r] = sum_entries(strip, node, r, x);
    }
    for (int r = 0; r < B; ++r) {
      if (top + r >= first_rows[node]) dot += operands.finish(top + r, totals[r]);
    }
  }
  return dot;
}

template <class T, int B = kMaxBlockSize>
HWY_INLINE double multiply(const BsrStrip<T>& strip, const Operands<T>& operands) {
  if constexpr (B > 2) {
    if (strip.pattern->size < B) return multiply<T, B - 1>(strip, operands);
  }
  return strip.pattern->symmetric ? multiply_nodes<T, B, true>(strip, operands)
                                  : multiply_nodes<T, B, false>(strip, operands);
}

double bsr_float(const BsrStrip<float>& strip, const Operands<float>& operands) {
  return multiply(strip, operands);
}
double bsr_double(const BsrStrip<double>& strip, const Operands<double>& operands) {
  return multiply(strip, operands);
}

}  // namespace
}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treadle::detail {

HWY_EXPORT(bsr_float);
HWY_EXPORT(bsr_double);

double multiply_strip(const BsrStrip<float>& strip, const Operands<float>& operands) {
  return HWY_DYNAMIC_DISPATCH(bsr_float)(strip, operands);
}
double multiply_strip(const BsrStrip<double>& strip, const Operands<double>& operands) {
  return HWY_DYNAMIC_DISPATCH(bsr_double)(strip, operands);
}

}  // namespace treadle::detail
#endif
