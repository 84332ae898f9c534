#pragma once

#include <cstdint>
#include <span>

#include <treadle/core/buffer.hpp>
#include <treadle/core/indices.hpp>
#include <treadle/core/options.hpp>
#include <treadle/core/scalar.hpp>

namespace treadle {

/// The caller's own compressed rows, lent without a copy and checked by whatever receives them.
/// A row may list its columns in any order; values of a repeated column are summed.
template <Scalar T>
struct CsrView {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Indices offsets;  ///< row i is entries offsets[i] up to offsets[i + 1]
  Indices columns;
  std::span<const T> values;
};

/// Entries in any order, each with its row and its column. Those at one position add up.
template <Scalar T>
struct Triplets {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Buffer<std::int32_t> row_indices;
  Buffer<std::int32_t> column_indices;
  Buffer<T> values;
};

namespace detail {
struct CsrAccess;
}

/// A sparse matrix in compressed rows. It is always valid: each row lists its columns once, in
/// rising order. Explicit zeros are kept. Each dimension is below 2^31.
template <Scalar T>
class Csr {
 public:
  /// The 0 x 0 matrix.
  Csr() = default;

  /// Copies CSR arrays.
  explicit Csr(const CsrView<T>& view, ThreadOptions options = {});

  /// Copies CSC arrays: column j is entries offsets[j] up to offsets[j + 1].
  static Csr from_csc(std::int64_t rows, std::int64_t cols, Indices offsets, Indices row_indices,
                      std::span<const T> values, ThreadOptions options = {});

  /// Takes entries in any order. Those at the same position are summed, in the order given.
  static Csr from_triplets(std::int64_t rows, std::int64_t cols, Indices row_indices,
                           Indices column_indices, std::span<const T> values,
                           ThreadOptions options = {});

  std::int64_t rows() const { return std::ssize(offsets()) - 1; }
  std::int64_t cols() const { return cols_; }
  std::int64_t nonzeros() const { return values_.size(); }

  std::span<const std::int64_t> offsets() const {
    return offsets_.empty() ? std::span(&kNoEntries, 1) : std::span(offsets_);
  }
  std::span<const std::int32_t> columns() const { return columns_; }
  std::span<const T> values() const { return values_; }
  std::span<T> values() { return values_; }

  CsrView<T> view() const { return {rows(), cols(), offsets(), columns(), values()}; }

 private:
  friend detail::CsrAccess;
  static constexpr std::int64_t kNoEntries = 0;

  std::int64_t cols_ = 0;
  Buffer<std::int64_t> offsets_;
  Buffer<std::int32_t> columns_;
  Buffer<T> values_;
};

}  // namespace treadle
