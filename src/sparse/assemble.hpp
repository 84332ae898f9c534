// Makes a Csr from arrays that the library owns, reusing their memory where it can.
#pragma once

#include <cstdint>
#include <limits>

#include <treadle/core/team.hpp>
#include <treadle/sparse/csr.hpp>

#include "sparse/rows.hpp"

namespace treadle::detail {

inline constexpr std::int64_t kMaxDimension = std::numeric_limits<std::int32_t>::max();

/// Compressed rows under construction. Offsets and columns are in range, in any order in a row.
template <Scalar T>
struct CsrArrays {
  std::int64_t cols = 0;
  Buffer<std::int64_t> offsets;
  Buffer<std::int32_t> columns;
  Buffer<T> values;
};

/// Entries whose indices are in range, in any order.
template <Scalar T>
struct Triplets {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Buffer<std::int32_t> row_indices;
  Buffer<std::int32_t> column_indices;
  Buffer<T> values;
};

struct CsrAccess {
  /// Wraps arrays whose rows are already sorted and free of repeats.
  template <Scalar T>
  static Csr<T> adopt(CsrArrays<T> arrays) {
    Csr<T> a;
    a.cols_ = arrays.cols;
    a.offsets_ = std::move(arrays.offsets);
    a.columns_ = std::move(arrays.columns);
    a.values_ = std::move(arrays.values);
    return a;
  }
};

/// Whether each row lists its columns once, in rising order.
bool is_sorted(const Pattern& a, const Team& team);

/// Sorts each row, and sums the entries of a repeated column in the order given.
template <Scalar T>
Csr<T> assemble(CsrArrays<T> arrays, const Team& team);

template <Scalar T>
Csr<T> assemble(Triplets<T> triplets, const Team& team);

/// A copy of `from`, converted to To, whose pages are first touched by the team.
template <class To, class From>
Buffer<To> copy_of(std::span<const From> from, const Team& team) {
  constexpr std::int64_t kGrain = 1 << 16;
  Buffer<To> to(std::ssize(from));
  team.sized_for(to.size()).for_ranges(to.size(), kGrain, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) to[i] = static_cast<To>(from[i]);
  });
  return to;
}

template <Scalar T>
Csr<T> copy_of(const Rows<T>& a, const Team& team) {
  return CsrAccess::adopt<T>({a.cols, copy_of<std::int64_t>(std::span(a.offsets, a.rows + 1), team),
                              copy_of<std::int32_t>(std::span(a.columns, a.nonzeros()), team),
                              copy_of<T>(std::span(a.values, a.nonzeros()), team)});
}

}  // namespace treadle::detail
