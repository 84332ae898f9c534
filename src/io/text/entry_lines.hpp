// The entries of a matrix as lines of text: row, column and value, counted from 1.
#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>
#include <string>

#include "io/text/numerals.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct LineStyle {
  char separator = ' ';
  int digits = 0;
  bool lower_only = false;  ///< leaves out what lies above the diagonal
};

/// A complex value is two numbers.
template <Scalar T>
void finish_line(std::string& text, T value, LineStyle style) {
  append_real(text, std::real(value), style.digits);
  if constexpr (kIsComplex<T>) {
    text += style.separator;
    append_real(text, value.imag(), style.digits);
  }
  text += '\n';
}

template <Scalar T>
void append_entry(std::string& text, std::int64_t row, std::int64_t column, T value,
                  LineStyle style) {
  append_index(text, row + 1);
  text += style.separator;
  append_index(text, column + 1);
  text += style.separator;
  finish_line(text, value, style);
}

/// A function that gives the lines of the entries from `k` up to `end`. It borrows the arrays.
template <Scalar T>
auto entry_lines(const Rows<T>& a, LineStyle style) {
  return [=](std::int64_t k, std::int64_t end) {
    std::string text;
    std::int64_t row = std::upper_bound(a.offsets, a.offsets + a.rows, k) - a.offsets - 1;
    for (; k < end; ++k) {
      while (a.offsets[row + 1] <= k) ++row;
      if (!style.lower_only || a.columns[k] <= row)
        append_entry(text, row, a.columns[k], a.values[k], style);
    }
    return text;
  };
}

}  // namespace treadle::detail
