// Files store one triangle of a matrix that has a symmetry.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/scalar.hpp"
#include "io/reading.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::detail {

enum class StoredSymmetry : std::uint8_t { general, symmetric, skew, hermitian };

std::string_view name_of(StoredSymmetry symmetry);

/// a(j, i), given a(i, j).
template <Scalar T>
T mirrored(T value, StoredSymmetry symmetry) {
  if (symmetry == StoredSymmetry::skew) return -value;
  return symmetry == StoredSymmetry::hermitian ? conjugate(value) : value;
}

template <Scalar T>
bool suits_diagonal(T value, StoredSymmetry symmetry) {
  if (symmetry == StoredSymmetry::skew) return value == T{};
  return symmetry != StoredSymmetry::hermitian || std::imag(value) == 0;
}

/// Uninitialised.
template <Scalar T>
Triplets<T> room_for(std::int64_t rows, std::int64_t cols, std::int64_t entries) {
  return {rows, cols, Buffer<std::int32_t>(entries), Buffer<std::int32_t>(entries),
          Buffer<T>(entries)};
}

template <Scalar T>
void set_entry(Triplets<T>& a, std::int64_t k, std::int32_t row, std::int32_t column, T value) {
  a.row_indices[k] = row;
  a.column_indices[k] = column;
  a.values[k] = value;
}

/// Whether there are entries on one side of the diagonal, and none on the other.
template <Scalar T>
bool is_one_triangle(const Triplets<T>& a) {
  bool has_lower = false;
  bool has_upper = false;
  for (std::int64_t k = 0; k < a.values.size() && !(has_lower && has_upper); ++k) {
    has_lower = has_lower || a.row_indices[k] > a.column_indices[k];
    has_upper = has_upper || a.row_indices[k] < a.column_indices[k];
  }
  return has_lower != has_upper;
}

/// The matrix of which `stored` lists the entries, or under a symmetry one of each mirrored pair.
template <Scalar T>
Csr<T> whole_matrix(Triplets<T> stored, StoredSymmetry symmetry, const Stream& in,
                    const Reading& reading);

/// A symmetry under which the lower triangle gives back every bit of `a`, else `general`.
template <Scalar T>
StoredSymmetry exact_symmetry(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
