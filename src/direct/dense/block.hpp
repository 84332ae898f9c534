#pragma once

#include <cstdint>
#include <type_traits>

#include <treadle/core/prefetch.hpp>

namespace treadle::detail {

/// Vector loads may run this many elements past the end of a block, so arrays are that much longer.
inline constexpr int kBlockPadding = 16;

/// A view of a column-major dense matrix.
template <class T>
struct Block {
  T* data = nullptr;
  int rows = 0;
  int cols = 0;
  std::int64_t stride = 0;  ///< the leading dimension

  T* column(std::int64_t j) const { return data + j * stride; }
  T& operator()(std::int64_t i, std::int64_t j) const { return column(j)[i]; }

  Block rows_in(int begin, int end) const { return {data + begin, end - begin, cols, stride}; }
  Block cols_in(int begin, int end) const { return {column(begin), rows, end - begin, stride}; }
  Block rows_from(int begin) const { return rows_in(begin, rows); }
  Block cols_from(int begin) const { return cols_in(begin, cols); }

  operator Block<const T>() const { return {data, rows, cols, stride}; }
};

/// A block that is only read, and takes no part in deducing T.
template <class T>
using ConstBlock = std::type_identity_t<Block<const T>>;

/// The BLAS's TRANS argument, 'N' or 'T'. Nothing is conjugated.
enum class Trans : std::uint8_t { none, transpose };

/// The least number of elements from `rows` on that fills whole cache lines, and so whole vectors.
template <class T>
constexpr std::int64_t whole_lines(std::int64_t rows) {
  constexpr std::int64_t kPerLine = kCacheLine / sizeof(T);
  return (rows + kPerLine - 1) / kPerLine * kPerLine;
}

}  // namespace treadle::detail
