// Plain text with a column for each vector. Complex values are spelled as NumPy spells
// them, 1.5-2j, because two numbers on a line could as well be two columns.
#pragma once

#include <concepts>
#include <span>

#include "io/reading.hpp"
#include "io/text/table_text.hpp"
#include "io/writing.hpp"

namespace treadle::detail {

template <std::floating_point R>
DenseColumns<R> read_text_columns(TableText& text, const Reading& reading);

/// `count` columns, which lie one after another. It borrows the values.
template <Scalar T>
Contents as_text(std::span<const T> values, std::int64_t count, int digits, char separator);

}  // namespace treadle::detail
