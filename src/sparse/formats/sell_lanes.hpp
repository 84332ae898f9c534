// SELL times a row-major block of vectors. It goes row by row, since a row's sums fill the
// registers.
#pragma once

#include <variant>

#include <treadle/core/prefetch.hpp>

#include "sparse/formats/simd/sell_kernel.hpp"

namespace treadle::detail {

template <class T, int K, class Values>
class WindowLanes {
 public:
  WindowLanes(const SellWindow<T>& window, Values values, const LaneOperands<T, K>& operands)
      : at_(window), values_(values), operands_(operands) {}

  [[gnu::always_inline]] void run() {
    for (const RowGroup group : at_.groups) {
      if (group.kind == RowGroup::Kind::diagonal_run) {
        diagonal_run(group);
      } else if (group.near()) {
        loose_rows(group, at_.columns.base, at_.near_columns);
      } else {
        loose_rows(group, 0, at_.far_columns);
      }
    }
  }

 private:
  using Row = Lanes<T, K>;

  [[gnu::always_inline]] void diagonal_run(RowGroup run) {
    const std::int64_t first_row = at_.first_row + *at_.row_numbers++;
    const std::span columns(at_.far_columns, run.length);
    std::int64_t constants = 0;
    std::int64_t stored = 0;
    for (std::int64_t r = 0; r < run.rows; ++r) {
      Row sum;
      constants = stored = 0;
      for (const std::int64_t column : columns) {
        const T* const x = operands_.x_row((column < 0 ? ~column : column) + r);
        prefetch(x, tuning::kBlockBytesAhead);
        sum += (column < 0 ? at_.constants[constants++] : values_[stored++ * run.rows + r]) *
               Row::load(x);
      }
      prefetch(operands_.y_row(first_row + r), tuning::kBlockBytesAhead);
      operands_.finish(first_row + r, sum);
    }
    at_.far_columns += run.length;
    at_.constants += constants;
    values_ += stored * run.rows;
  }

  template <class Index>
  [[gnu::always_inline]] void loose_rows(RowGroup group, std::int64_t base, const Index*& columns) {
    const std::int64_t height = group.height();
    const std::int64_t slice = height * group.length;
    for (std::int64_t done = 0; done < group.rows; done += height) {
      for (std::int64_t lane = 0; lane < height; ++lane) {
        fetch_for_next_window();
        Row sum;
        values_.template prefetch<2 * kSliceRows>(2 * tuning::kSellEntriesAhead +
                                                  lane * group.length);
        prefetch(columns, 4 * tuning::kSellEntriesAhead * sizeof(Index));
        for (std::int64_t k = lane; k < slice; k += height) {
          sum += values_[k] * Row::load(operands_.x_row(base + columns[k]));
        }
        operands_.finish(at_.first_row + *at_.row_numbers++, sum);
      }
      columns += slice;
      values_ += slice;
    }
  }

  /// Sorted rows defeat the hardware prefetcher.
  void fetch_for_next_window() {
    prefetch(operands_.x_row(at_.columns.highest), ahead_);
    prefetch(operands_.y_row(at_.first_row + at_.rows), ahead_);
    ahead_ += operands_.row_stride * sizeof(T);
  }

  SellWindow<T> at_;  // its pointers advance
  Values values_;
  LaneOperands<T, K> operands_;
  std::size_t ahead_ = 0;
};

template <class T, int K>
void multiply_window(const SellWindow<T>& window, const LaneOperands<T, K>& operands) {
  std::visit([&](auto values) { WindowLanes(window, values, operands).run(); }, window.values);
}

}  // namespace treadle::detail
