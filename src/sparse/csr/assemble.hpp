// Makes a Csr from arrays that the library owns, reusing their memory where it can.
#pragma once

#include <cstdint>
#include <limits>

#include <treadle/core/team.hpp>
#include <treadle/sparse/csr.hpp>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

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

  template <Scalar T>
  static CsrArrays<T> release(Csr<T> a) {
    return {a.cols_, std::move(a.offsets_), std::move(a.columns_), std::move(a.values_)};
  }
};

/// Whether each row lists its columns once, in rising order.
bool is_sorted(const Pattern& a, const Team& team);

/// Sorts each row, and sums the entries of a repeated column in the order given.
template <Scalar T>
Csr<T> assemble(CsrArrays<T> arrays, const Team& team);

/// The indices must be in range.
template <Scalar T>
Csr<T> assemble(Triplets<T> triplets, const Team& team);

/// A copy of `from`, converted to To, whose pages are first touched by the team.
template <class To, class From>
Buffer<To> copy_of(std::span<const From> from, const Team& team) {
  return Buffer<To>(from, {team.size()});
}

/// The pattern of a matrix with its values times `factor` as another type. They are borrowed where
/// that changes nothing.
template <Scalar To>
class Converted {
 public:
  template <Scalar From>
  Converted(const Rows<From>& a, const Team& team, double factor = 1) : rows_{a, nullptr} {
    if constexpr (std::same_as<From, To>) {
      rows_.values = a.values;
      if (factor == 1) return;
    }
    values_ = Buffer<To>(a.nonzeros());
    rows_.values = values_.data();
    for_rows(a, team, [&](std::int64_t first, std::int64_t end) {
      std::transform(a.values + a.offsets[first], a.values + a.offsets[end],
                     values_.data() + a.offsets[first],
                     [=](From value) { return static_cast<To>(Wide<From>(value) * factor); });
    });
  }

  const Rows<To>& rows() const { return rows_; }

 private:
  Buffer<To> values_;
  Rows<To> rows_;
};

template <Scalar T>
Csr<T> copy_of(const Rows<T>& a, const Team& team) {
  return CsrAccess::adopt<T>({a.cols, copy_of<std::int64_t>(std::span(a.offsets, a.rows + 1), team),
                              copy_of<std::int32_t>(std::span(a.columns, a.nonzeros()), team),
                              copy_of<T>(std::span(a.values, a.nonzeros()), team)});
}

template <Scalar T>
Triplets<T> triplets_of(const Rows<T>& a, const Team& team) {
  Triplets<T> entries{a.rows, a.cols, Buffer<std::int32_t>(a.nonzeros()),
                      copy_of<std::int32_t>(std::span(a.columns, a.nonzeros()), team),
                      copy_of<T>(std::span(a.values, a.nonzeros()), team)};
  for (std::int32_t i = 0; i < a.rows; ++i) {
    std::fill_n(entries.row_indices.begin() + a.offsets[i], a.length(i), i);
  }
  return entries;
}

}  // namespace treadle::detail
