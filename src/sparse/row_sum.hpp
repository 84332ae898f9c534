#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <utility>

#include "sparse/rows.hpp"

namespace treadle::detail {

/// Sums multiples of sparse rows, as a product of sparse matrices does (Gustavson). Adding takes no
/// branch, because no processor can guess whether a column is new.
template <Scalar T>
class RowSum {
 public:
  explicit RowSum(std::int64_t cols)
      : sums_(zeros<T>(cols)), seen_(zeros<bool>(cols)), columns_(cols + 1) {}

  void add(std::int32_t column, T value) {
    columns_[count_] = column;
    count_ += std::exchange(seen_[column], true) ? 0 : 1;
    sums_[column] += value;
  }

  template <Scalar From>
  void add_row(const Rows<From>& a, std::int64_t row, T factor) {
    std::int64_t count = count_;  // a copy, which can stay in a register
    for (std::int64_t k = a.offsets[row], end = a.offsets[row + 1]; k < end; ++k) {
      const std::int32_t column = a.columns[k];
      columns_[count] = column;
      count += std::exchange(seen_[column], true) ? 0 : 1;
      sums_[column] += factor * T(a.values[k]);
    }
    count_ = count;
  }

  T operator[](std::int64_t column) const { return sums_[column]; }

  void sort() { std::sort(columns_.data(), columns_.data() + count_); }

  /// Calls `take(column, sum)` for each column, and leaves the sum empty.
  template <class Take>
  void drain(const Take& take) {
    for (std::int64_t k = 0, end = std::exchange(count_, 0); k < end; ++k) {
      const std::int32_t column = columns_[k];
      seen_[column] = false;
      take(column, std::exchange(sums_[column], T{}));
    }
  }

 private:
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  // Each thread has a RowSum, and in a band meets few of the columns. With calloc the others never
  // take memory.
  template <class Element>
  static std::unique_ptr<Element[], Free> zeros(std::int64_t count) {
    void* const block = std::calloc(count + 1, sizeof(Element));
    if (!block) throw std::bad_alloc();
    return std::unique_ptr<Element[], Free>(static_cast<Element*>(block));
  }

  std::unique_ptr<T[], Free> sums_;
  std::unique_ptr<bool[], Free> seen_;
  Buffer<std::int32_t> columns_;
  std::int64_t count_ = 0;
};

}  // namespace treadle::detail
