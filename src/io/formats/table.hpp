// Plain text does not say what its numbers are. It is dense unless an option says otherwise, and is
// refused where its first columns could be indices.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "io/recognise.hpp"
#include "io/text/table_layout.hpp"
#include "io/text/words.hpp"

namespace treadle::detail {

/// Row, column, real part and imaginary part.
inline constexpr std::int64_t kMostCoordinateColumns = 4;

template <std::floating_point R>
AnyFile<R> read_table(Stream& in, Sought sought, const Reading& reading);

/// The places of a table's two columns of indices.
struct IndexColumns {
  std::int64_t row = 0;
  std::int64_t column = 1;
  bool operator==(const IndexColumns&) const = default;
};

/// Nothing unless the header has `width` names, and among them such as "row" and "col".
std::optional<IndexColumns> named_index_columns(const TableLayout& layout, std::int64_t width);

inline bool is_numeral(std::string_view word) {
  return std::ranges::all_of(word, is_digit);
}

/// Whether a column is 0, 1, 2... or 1, 2, 3...
template <class T>
bool counts_rows(std::span<const T> column) {
  const auto skips = [](T a, T b) { return b != a + T{1}; };
  return column.size() > 1 && (column[0] == T{0} || column[0] == T{1}) &&
         std::ranges::adjacent_find(column, skips) == column.end();
}

}  // namespace treadle::detail
