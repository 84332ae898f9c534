#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <utility>

#include "sparse/csr/places.hpp"
#include "sparse/csr/rows.hpp"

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
    add_each(a.offsets[row], a.offsets[row + 1], a.columns,
             [&](std::int64_t k) { return factor * T(a.values[k]); });
  }

  /// Adds `value(k)` in `columns[k]`, for k from `first` up to `end`.
  template <class Value>
  void add_each(std::int64_t first, std::int64_t end, const std::int32_t* columns,
                const Value& value) {
    std::int64_t count = count_;  // a copy, which can stay in a register
    for (std::int64_t k = first; k < end; ++k) {
      const std::int32_t column = columns[k];
      columns_[count] = column;
      count += std::exchange(seen_[column], true) ? 0 : 1;
      sums_[column] += value(k);
    }
    count_ = count;
  }

  T operator[](std::int64_t column) const { return sums_[column]; }

  void sort() {
    places_.find(count_, [&](std::int64_t k) { return columns_[k]; });
    for (std::int64_t k = 0; k < count_; ++k) columns_[places_[k]] = places_.key(k);
  }

  /// Calls `take(column, sum)` for each column, and leaves the sum empty.
  template <class Take>
  void drain(const Take& take) {
    for (std::int64_t k = 0, end = std::exchange(count_, 0); k < end; ++k) {
      const std::int32_t column = columns_[k];
      seen_[column] = false;
      take(column, std::exchange(sums_[column], T{}));
    }
  }

  /// Drains the sums of exactly these columns, in their order. After false it is of no further use.
  bool drain_into(std::span<const std::int32_t> columns, T* values) {
    bool same = std::exchange(count_, 0) == std::ssize(columns);
    for (const std::int32_t column : columns) {
      same &= std::exchange(seen_[column], false);
      *values++ = std::exchange(sums_[column], T{});
    }
    return same;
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
  Places places_;
};

/// The next sums of a product will want the rows just after this one, in more places at once than
/// a hardware prefetcher follows.
template <Scalar T>
[[gnu::always_inline]] inline void prefetch_row(const Rows<T>& a, std::int64_t row) {
  constexpr std::size_t kAhead = 40;
  prefetch(a.offsets + row, kAhead / 2 * sizeof(std::int64_t));
  prefetch(a.columns + a.offsets[row], kAhead * sizeof(std::int32_t));
  prefetch(a.values + a.offsets[row], kAhead * sizeof(T));
}

/// Multiples of many short rows, laid end to end for a RowSum. Rows are copied in pieces of one
/// length, so that the only loop whose end must be guessed is the one over all the terms.
template <Scalar T>
class TermList {
 public:
  template <Scalar From>
  void add_row(const Rows<From>& a, std::int64_t row, T factor, RowSum<T>& sum) {
    std::int64_t k = a.offsets[row];
    const std::int64_t end = a.offsets[row + 1];
    prefetch_row(a, row);
    if (end - k > kLongestRow || end + kPiece > a.nonzeros()) return sum.add_row(a, row, factor);
    if (size_ + kLongestRow > kCapacity) flush(sum);
    std::int64_t at = std::exchange(size_, size_ + end - k);
    do {
      std::array<T, kPiece> piece;  // NOLINT(*-member-init): a copy, which shows that none overlap
      for (int lane = 0; lane < kPiece; ++lane) piece[lane] = factor * T(a.values[k + lane]);
      std::memcpy(&values_[at], piece.data(), sizeof piece);
      std::memcpy(&columns_[at], a.columns + k, kPiece * sizeof(std::int32_t));
      at += kPiece;
    } while ((k += kPiece) < end);
  }

  void flush(RowSum<T>& sum) {
    sum.add_each(0, std::exchange(size_, 0), columns_.data(),
                 [values = values_.data()](std::int64_t k) { return values[k]; });
  }

 private:
  static constexpr int kPiece = 8;
  static constexpr int kLongestRow = 2 * kPiece;
  static constexpr int kCapacity = 1024;

  Buffer<std::int32_t> columns_{kCapacity};
  Buffer<T> values_{kCapacity};
  std::int64_t size_ = 0;
};

}  // namespace treadle::detail
