// BSR SpMV. A 3 x 3 block of doubles moves 76 bytes, and in a symmetric matrix serves 18 entries;
// CSR moves 216 for those.
#include "sparse/formats/simd/bsr_kernel.hpp"

#include <array>
#include <bit>
#include <numeric>

#include <treadle/core/prefetch.hpp>

#include "sparse/formats/bsr_entries.hpp"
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

// On Arm, GCC does not compile an implicit constructor for the vectors' instruction set.
template <class Vec, std::size_t... kIndex>
HWY_INLINE std::array<Vec, sizeof...(kIndex)> zeros(std::index_sequence<kIndex...> /*each*/) {
  return {(void(kIndex), Vec::all(0))...};
}

/// The products of one node's rows.
template <class T, int B>
class NodeSums {
 public:
  using Row = ShortVec<T, B>;

  HWY_INLINE NodeSums() : sums_(zeros<Row>(std::make_index_sequence<B>())) {}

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
  std::array<Row, B> sums_;
};

template <class T, std::size_t B>
HWY_INLINE bool all_finite(const std::array<T, B>& values) {
  return std::isfinite(std::accumulate(values.begin() + 1, values.end(), values[0]));
}

template <class T, int N, std::size_t B>
HWY_INLINE bool all_finite(const std::array<ShortVec<T, N>, B>& values) {
  auto total = values[0];
  for (std::size_t r = 1; r < B; ++r) total.add_product(values[r], ShortVec<T, N>::all(1));
  return std::isfinite(total.plus_lanes(0));
}

/// Adds a node's blocks left of the diagonal to `sums`, and their transposes to earlier rows.
/// Does nothing, and returns false, if the node's x is not finite.
template <class T, int B>
HWY_INLINE bool add_lower_blocks(const BsrStrip<T>& strip, std::int64_t node,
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
  if (HWY_UNLIKELY(!all_finite(own))) return false;
  for (; b < diagonal && columns[b] < first_own; ++b) {
    sums.add_symmetric(values + b * B * B, x + columns[b], own,
                       strip.buffer + (columns[b] - first_own));
  }
  for (; b < diagonal; ++b) {
    sums.add_symmetric(values + b * B * B, x + columns[b], own, operands.y + columns[b]);
  }
  sums.add(values + b * B * B, x + top);
  return true;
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
    if constexpr (!kSymmetric) {
      for (; b < end; ++b) sums.add(values + b * B * B, x + columns[b]);
    } else if (!add_lower_blocks(strip, node, operands, sums)) {
      multiply_entries(strip, node, as_lane(operands));
      continue;
    }
    std::array<T, B> totals = sums.totals();
    if (HWY_UNLIKELY(!all_finite(totals))) {
      for (int r = 0; r < B; ++r)
        block_row_times<false>(strip, node, r, as_lane(operands)).store(&totals[r]);
    }
    for (int r = 0; r < B; ++r) {
      if (top + r >= first_rows[node]) dot += operands.finish(top + r, totals[r]);
    }
  }
  return dot;
}

/// For four vectors, sums += block X and Y += transpose(block) own, with the block at column j.
template <class T, class Four, std::size_t B>
HWY_INLINE void add_symmetric_block(const BsrStrip<T>& strip, const T* block, std::int64_t j,
                                    const LaneOperands<T, 4>& operands,
                                    const std::array<Four, B>& own, std::array<Four, B>& sums) {
  prefetch<sizeof(T) * B * B>(block, tuning::kBsrBytesAhead);
  for (int c = 0; c < int{B}; ++c) {
    T* const y = strip.mirror_of(j, c, operands);
    const Four x = Four::load(operands.x_row(j + c));
    Four total = Four::load(y);
    for (int r = 0; r < int{B}; ++r) {
      const Four value = Four::all(block[r * B + c]);
      sums[r].add_product(value, x);
      total.add_product(value, own[r]);
    }
    total.store(y);
  }
}

/// One node times four vectors, which take the lanes.
template <class T, int B>
HWY_INLINE void multiply_four(const BsrStrip<T>& strip, std::int64_t node,
                              const LaneOperands<T, 4>& operands) {
  using Four = ShortVec<T, 4>;
  const BsrPattern& pattern = *strip.pattern;
  const std::int32_t* const columns = pattern.columns.data();
  const std::int64_t top = pattern.top(node);
  const std::int64_t end = pattern.offsets[node + 1];
  std::int64_t b = pattern.offsets[node];
  auto sums = zeros<Four>(std::make_index_sequence<B>());
  if (pattern.symmetric) {
    auto own = sums;
    for (int r = 0; r < B; ++r) {
      own[r].add_product(Four::all(operands.alpha), Four::load(operands.x_row(top + r)));
    }
    if (HWY_UNLIKELY(!all_finite(own))) return multiply_entries(strip, node, operands);
    for (; b + 1 < end; ++b) {
      add_symmetric_block(strip, strip.values + b * B * B, columns[b], operands, own, sums);
    }
  }
  for (; b < end; ++b) {
    const T* const block = strip.values + b * B * B;
    prefetch<sizeof(T) * B * B>(block, tuning::kBsrBytesAhead);
    for (int c = 0; c < B; ++c) {
      const Four x = Four::load(operands.x_row(columns[b] + c));
      for (int r = 0; r < B; ++r) sums[r].add_product(Four::all(block[r * B + c]), x);
    }
  }
  const bool is_finite = all_finite(sums);
  std::array<T, 4 * B> totals{};
  for (int r = 0; r < B; ++r) sums[r].store(&totals[4 * r]);
  for (auto r = static_cast<int>(pattern.first_rows[node] - top); r < B; ++r) {
    prefetch(operands.x_row(top + r), tuning::kBlockBytesAhead);
    prefetch(operands.y_row(top + r), tuning::kBlockBytesAhead);
    operands.finish(top + r, is_finite ? Lanes<T, 4>::load(&totals[4 * r])
                                       : block_row_times<false>(strip, node, r, operands));
  }
}

template <class T, int B>
HWY_NOINLINE void multiply_nodes(const BsrStrip<T> strip, const LaneOperands<T, 4> first) {
  for (std::int64_t node = strip.first_node; node < strip.end_node; ++node) {
    for (int v = 0; v < strip.vectors; v += 4) {
      BsrStrip<T> part = strip;
      if (part.buffer != nullptr) part.buffer += v;
      multiply_four<T, B>(
          part, node, {first.x + v, first.y + v, first.alpha, first.beta, false, first.row_stride});
    }
  }
}

template <class T, class AnyOperands, int B = kMaxBlockSize>
HWY_INLINE auto multiply(const BsrStrip<T>& strip, const AnyOperands& operands) {
  if constexpr (B > 2) {
    if (strip.pattern->size < B) return multiply<T, AnyOperands, B - 1>(strip, operands);
  }
  if constexpr (std::same_as<AnyOperands, Operands<T>>) {
    return strip.pattern->symmetric ? multiply_nodes<T, B, true>(strip, operands)
                                    : multiply_nodes<T, B, false>(strip, operands);
  } else {
    return multiply_nodes<T, B>(strip, operands);
  }
}

double bsr_float(const BsrStrip<float>& strip, const Operands<float>& operands) {
  return multiply(strip, operands);
}
double bsr_double(const BsrStrip<double>& strip, const Operands<double>& operands) {
  return multiply(strip, operands);
}
void bsr_floats(const BsrStrip<float>& strip, const LaneOperands<float, 4>& first) {
  multiply(strip, first);
}
void bsr_doubles(const BsrStrip<double>& strip, const LaneOperands<double, 4>& first) {
  multiply(strip, first);
}

}  // namespace
}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treadle::detail {

HWY_EXPORT(bsr_float);
HWY_EXPORT(bsr_double);
HWY_EXPORT(bsr_floats);
HWY_EXPORT(bsr_doubles);

double multiply_strip(const BsrStrip<float>& strip, const Operands<float>& operands) {
  return HWY_DYNAMIC_DISPATCH(bsr_float)(strip, operands);
}
double multiply_strip(const BsrStrip<double>& strip, const Operands<double>& operands) {
  return HWY_DYNAMIC_DISPATCH(bsr_double)(strip, operands);
}
void multiply_by_fours(const BsrStrip<float>& strip, const LaneOperands<float, 4>& first) {
  HWY_DYNAMIC_DISPATCH(bsr_floats)(strip, first);
}
void multiply_by_fours(const BsrStrip<double>& strip, const LaneOperands<double, 4>& first) {
  HWY_DYNAMIC_DISPATCH(bsr_doubles)(strip, first);
}

}  // namespace treadle::detail
#endif
