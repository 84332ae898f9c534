// The product of one cluster. In double precision a pair of entries moves 10 bytes, as a single one
// does, and a row about 8 more besides x and y; CSR moves 12 for each entry.
#pragma once

#include <array>
#include <cstdint>

#include <treadle/core/prefetch.hpp>

#include "sparse/formats/cluster_layout.hpp"
#include "sparse/formats/operands.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {

template <Scalar T, int K>
class ClusterProduct {
 public:
  /// The elements of work space that each local column takes: its x, and beside that its y.
  static constexpr std::int64_t kCell = 2 * std::int64_t{K};

  ClusterProduct(const ClusterPattern& pattern, const std::uint16_t* columns, const T* values,
                 Pairing pairing, const LaneOperands<T, K>& operands, T* cells)
      : pattern_(pattern),
        globals_(pattern.globals.data()),
        rows_(pattern.rows.data()),
        columns_(columns),
        values_(values),
        pairing_(pairing),
        operands_(operands),
        cells_(cells) {}

  /// Finishes the cluster's rows of y, and returns their part of the dot product.
  [[gnu::always_inline]] Wide<T> run() {
    gather();
    for (const ClusterGroup group : pattern_.groups) {
      group.of_pairs ? add_group<true>(group) : add_group<false>(group);
    }
    Wide<T> dot{};
    for (std::int64_t i = 0, end = pattern_.own_rows; i < end; ++i) {
      if (i + kAhead < end) prefetch(operands_.y_row(globals_[i + kAhead]), 0);
      dot += operands_.finish(globals_[i], Row::load(y_of(i)));
    }
    return dot;
  }

 private:
  using Row = Lanes<T, K>;
  static constexpr std::int64_t kAhead = tuning::kClusterColumnsAhead;

  T* x_of(std::int64_t local) const { return cells_ + kCell * local; }
  T* y_of(std::int64_t local) const { return x_of(local) + K; }

  [[gnu::always_inline]] void gather() const {
    for (std::int64_t j = 0, size = std::ssize(pattern_.globals); j < size; ++j) {
      if (j + kAhead < size) prefetch(operands_.x_row(globals_[j + kAhead]), 0);
      operands_.x_at(globals_[j]).store(x_of(j));
      Row().store(y_of(j));
    }
  }

  template <bool kPairs>
  [[gnu::always_inline]] void add_group(ClusterGroup group) {
    // The sums of wider lanes would not fit the registers.
    constexpr int kTogether = sizeof(Row) <= 16 ? kClusterSliceRows : 1;
    for (int slices = group.rows / kClusterSliceRows; slices > 0; --slices) {
      for (int r = 0; r < kClusterSliceRows; r += kTogether) {
        add_rows<kPairs, kTogether, kClusterSliceRows>(r, group.length);
      }
      pass_rows(kClusterSliceRows, group.length);
    }
    for (int rest = group.rows % kClusterSliceRows; rest > 0; --rest) {
      add_rows<kPairs, 1, 1>(0, group.length);
      pass_rows(1, group.length);
    }
  }

  void pass_rows(std::int64_t count, std::int64_t length) {
    rows_ += count;
    columns_ += count * length;
    values_ += count * length;
  }

  /// For kRows rows of a slice, from `first` on. A step loads all its indices before it stores,
  /// since many servers let no load pass a store whose address is unknown.
  template <bool kPairs, int kRows, int kHeight>
  [[gnu::always_inline]] void add_rows(std::int64_t first, std::int64_t length) const {
    std::array<std::int64_t, kRows> i{};
    std::array<Row, kRows> own;
    std::array<Row, kRows> sums;
    for (int r = 0; r < kRows; ++r) {
      i[r] = rows_[first + r];
      own[r] = Row::load(x_of(i[r]));
    }
    for (std::int64_t k = first; k < length * kHeight; k += kHeight) {
      prefetch(values_ + k, tuning::kClusterBytesAhead);
      prefetch(columns_ + k, tuning::kClusterBytesAhead / 2);
      std::array<std::int64_t, kRows> j{};
      for (int r = 0; r < kRows; ++r) j[r] = columns_[k + r];
      for (int r = 0; r < kRows; ++r) {
        const T value = values_[k + r];
        sums[r] += value * Row::load(x_of(j[r]));
        if constexpr (kPairs) (mirror_image(value, pairing_) * own[r]).add_to(y_of(j[r]));
      }
    }
    for (int r = 0; r < kRows; ++r) sums[r].add_to(y_of(i[r]));
  }

  const ClusterPattern& pattern_;
  const std::int32_t* globals_;
  const std::uint16_t* rows_;
  const std::uint16_t* columns_;
  const T* values_;
  Pairing pairing_;
  LaneOperands<T, K> operands_;
  T* cells_;
};

}  // namespace treadle::detail
