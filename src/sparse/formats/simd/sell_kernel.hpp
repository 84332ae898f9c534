#pragma once

#include <span>

#include "sparse/formats/coded_values.hpp"
#include "sparse/formats/format.hpp"
#include "sparse/formats/sell_layout.hpp"

namespace treadle::detail {

/// One window of a SELL matrix. Its groups consume the arrays in order.
template <class T>
struct SellWindow {
  std::int64_t first_row;
  std::int64_t rows;
  WindowColumns columns;
  std::span<const RowGroup> groups;
  const std::uint16_t* row_numbers;
  const std::uint16_t* near_columns;
  const std::int32_t* far_columns;
  const T* constants;
  ValueReader<T> values;
};

/// Finishes the window's rows of y, and returns their part of the dot product.
double multiply_window(const SellWindow<float>& window, const Operands<float>& operands);
double multiply_window(const SellWindow<double>& window, const Operands<double>& operands);

}  // namespace treadle::detail
