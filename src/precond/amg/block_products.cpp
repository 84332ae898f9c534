#include "precond/amg/block_products.hpp"

#include <algorithm>
#include <type_traits>
#include <vector>

#include "precond/amg/strength.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/galerkin.hpp"
#include "sparse/csr/places.hpp"

namespace treadle::detail {
namespace {

/// A sparse row whose entries are arrays of `size` values, packed in the order of their arrival.
template <Scalar W>
class BlockSum {
 public:
  BlockSum(std::int64_t cols, int size) : size_(size), slots_(cols, kAbsent) {}

  /// Makes room for so many further columns.
  void reserve(std::int64_t more) {
    if (count_ + more <= std::ssize(columns_)) return;
    columns_.resize(2 * (count_ + more));
    sums_.resize(columns_.size() * size_);
  }

  W* at(std::int32_t column) {
    std::int32_t& slot = slots_[column];
    if (slot == kAbsent) columns_[slot = count_++] = column;
    return &sums_[slot * size_];
  }

  std::int32_t count() const { return count_; }
  std::int32_t column(std::int32_t slot) const { return columns_[slot]; }
  const W* sums(std::int32_t slot) const { return &sums_[slot * size_]; }

  /// The slots by rising column.
  std::span<const std::int32_t> sorted() {
    places_.find(count_, [&](std::int64_t slot) { return columns_[slot]; });
    order_.resize(count_);
    for (std::int32_t slot = 0; slot < count_; ++slot) order_[places_[slot]] = slot;
    return order_;
  }

  void clear() {
    std::fill_n(sums_.begin(), count_ * size_, W{});
    while (count_ > 0) slots_[columns_[--count_]] = kAbsent;
  }

 private:
  static constexpr std::int32_t kAbsent = -1;

  std::int64_t size_;
  std::int32_t count_ = 0;
  Buffer<std::int32_t> slots_;
  std::vector<std::int32_t> columns_;
  std::vector<W> sums_;
  std::vector<std::int32_t> order_;
  Places places_;
};

template <Scalar W, class Width>
void add_multiple(W* __restrict sums, W factor, const W* __restrict values, Width width) {
  for (int c = 0; c < width; ++c) sums[c] += factor * values[c];
}

/// Loops are unrolled for the rigid motions of a real solid.
template <Scalar W, class Work>
auto with_width(int width, const Work& work) {
  if constexpr (!kIsComplex<W>) {
    if (width == 6) return work(std::integral_constant<int, 6>());
  }
  return work(width);
}

/// Writes the rows of R A P, which it computes a block at a time.
template <Scalar L, class Width>
class BlockGalerkin {
 public:
  using W = Wide<L>;

  BlockGalerkin(const Rows<L>& r, const Rows<W>& a, const Rows<L>& p, std::int64_t owned,
                Width width)
      : r_(r),
        a_(a),
        p_(p),
        owned_(owned),
        width_(width),
        r_a_(a.cols, width),
        r_a_p_(p.cols / width, width * width),
        factors_(width),
        terms_(width) {}

  void operator()(std::int64_t row, RowWriter<W>& out) {
    if (row / width_ != node_) {
      node_ = row / width_;
      multiply_left();
      multiply_right();
    }
    const int own = static_cast<int>(row % width_);
    if (is_cancelled(diagonal_[own * width_ + own], terms_[own])) return;
    for (const std::int32_t slot : sorted_) {
      for (int c = 0; c < width_; ++c)
        out.add(r_a_p_.column(slot) * width_ + c, r_a_p_.sums(slot)[own * width_ + c]);
    }
  }

 private:
  void multiply_left() {
    r_a_.clear();
    std::ranges::fill(terms_, 0);
    const std::int64_t first = node_ * width_;
    for (std::int64_t k = 0; k < r_.length(first); ++k) {
      const std::int32_t i = r_.columns[r_.offsets[first] + k];
      const double size = i < owned_ ? std::abs(value_at(a_, i, i)) : 0;
      for (int c = 0; c < width_; ++c) {
        factors_[c] = r_.values[r_.offsets[first + c] + k];
        terms_[c] += squared(factors_[c]) * size;
      }
      r_a_.reserve(a_.length(i));
      for (auto at = a_.offsets[i], end = a_.offsets[i + 1]; at < end; ++at)
        add_multiple(r_a_.at(a_.columns[at]), a_.values[at], factors_.data(), width_);
    }
  }

  void multiply_right() {
    r_a_p_.clear();
    for (std::int32_t slot = 0; slot < r_a_.count(); ++slot) {
      const std::int32_t j = r_a_.column(slot);
      r_a_p_.reserve(p_.length(j));
      for (auto at = p_.offsets[j]; at < p_.offsets[j + 1]; at += width_) {
        std::copy_n(p_.values + at, int{width_}, factors_.data());
        W* const block = r_a_p_.at(p_.columns[at] / width_);
        for (int c = 0; c < width_; ++c)
          add_multiple(block + c * width_, r_a_.sums(slot)[c], factors_.data(), width_);
      }
    }
    r_a_p_.reserve(1);
    diagonal_ = r_a_p_.at(static_cast<std::int32_t>(node_));
    sorted_ = r_a_p_.sorted();
  }

  const Rows<L>& r_;
  const Rows<W>& a_;
  const Rows<L>& p_;
  std::int64_t owned_;
  Width width_;
  std::int64_t node_ = -1;
  BlockSum<W> r_a_;
  BlockSum<W> r_a_p_;
  std::vector<W> factors_;
  std::vector<double> terms_;  // the size of each diagonal entry's
  const W* diagonal_ = nullptr;
  std::span<const std::int32_t> sorted_;
};

}  // namespace

template <Scalar L>
Csr<L> smoothed_in_blocks(const Rows<Wide<L>>& a, const Rows<Wide<L>>& tentative, int width,
                          double damping, const Team& team) {
  using W = Wide<L>;
  const std::int64_t hub = hub_length(a);
  const auto write = [&](std::int64_t i, auto fixed_width, BlockSum<W>& sum, RowWriter<L>& out) {
    const auto add = [&](std::int64_t j, W factor) {
      const std::int64_t at = tentative.offsets[j];
      if (tentative.length(j) == 0) return;
      add_multiple(sum.at(tentative.columns[at]), factor, tentative.values + at, fixed_width);
    };
    sum.clear();
    sum.reserve(a.length(i) + 1);
    add(i, 1);
    const W step = damping * inverse_or_zero(value_at(a, i, i));
    const std::int64_t end = a.offsets[a.length(i) > hub ? i : i + 1];
    for (auto k = a.offsets[i]; k < end; ++k) add(a.columns[k], -step * a.values[k]);
    for (const std::int32_t slot : sum.sorted()) {
      for (int c = 0; c < width; ++c)
        out.add(sum.column(slot) + c, static_cast<L>(sum.sums(slot)[c]));
    }
  };
  return with_width<W>(width, [&](auto fixed_width) {
    return build_rows<L>({a.rows, tentative.cols, a.nonzeros()}, team, [&] {
      return [&, sum = BlockSum<W>(tentative.cols, width)](
                 std::int64_t i, RowWriter<L>& out) mutable { write(i, fixed_width, sum, out); };
    });
  });
}

template <Scalar L>
Csr<Wide<L>> galerkin_in_blocks(const Rows<L>& r, const Rows<Wide<L>>& a, const Rows<L>& p,
                                std::int64_t owned, int width, const Team& team) {
  return with_width<L>(width, [&](auto fixed_width) {
    return build_rows<Wide<L>>({r.rows, p.cols, a.nonzeros()}, team,
                               [&] { return BlockGalerkin(r, a, p, owned, fixed_width); });
  });
}

TREADLE_INSTANTIATE_FUNCTION(smoothed_in_blocks);
TREADLE_INSTANTIATE_FUNCTION(galerkin_in_blocks);

}  // namespace treadle::detail
