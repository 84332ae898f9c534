#pragma once

#include <span>

#include "sparse/formats/coded_values.hpp"
#include "sparse/formats/format.hpp"
#include "sparse/formats/slice_layout.hpp"

namespace treadle::detail {

/// One window of a sliced matrix. Its groups take their data from the arrays in turn.
template <class T>
struct SliceWindow {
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
double multiply_window(const SliceWindow<float>& window, const Operands<float>& operands);
double multiply_window(const SliceWindow<double>& window, const Operands<double>& operands);

}  // namespace treadle::detail
