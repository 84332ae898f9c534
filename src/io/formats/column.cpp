#include "io/formats/column.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "io/dense.hpp"
#include "io/exact_integers.hpp"
#include "io/text/entries.hpp"
#include "io/text/numerals.hpp"
#include "io/text/table_text.hpp"

namespace treadle::detail {
namespace {

std::string_view without_parentheses(std::string_view word) {
  return word.starts_with('(') && word.ends_with(')') ? word.substr(1, word.size() - 2) : word;
}

bool is_complex(std::string_view word) {
  word = without_parentheses(word);
  return word.ends_with('j') || word.ends_with('i');
}

template <std::floating_point R>
std::complex<R> parse_complex(std::string_view word) {
  if (!is_complex(word)) return parse_real<R>(without_parentheses(word));
  word = without_parentheses(word);
  word.remove_suffix(1);
  for (std::size_t sign = word.size(); sign-- > 1;) {
    const bool in_exponent = word[sign - 1] == 'e' || word[sign - 1] == 'E';
    if ((word[sign] == '+' || word[sign] == '-') && !in_exponent) {
      return {parse_real<R>(word.substr(0, sign)), parse_real<R>(word.substr(sign))};
    }
  }
  return {0, parse_real<R>(word)};
}

template <Scalar T>
T parse_text_value(Words& words, const Reading& reading, std::int64_t index, std::int64_t cols) {
  Words start = words;
  T value;
  if constexpr (kIsComplex<T>) {
    value = parse_complex<Real<T>>(words.word("value"));
  } else {
    value = words.real<T>("value");
  }
  if (reading.options.finite_only && !is_finite(value)) {
    throw Error(cols == 1 ? not_finite(value, index)
                          : not_finite(value, index / cols, index % cols));
  }
  if (reading.exact_integers && std::abs(std::real(value)) >= kExactBelow) {
    const std::string_view word = start.word("value");
    if (is_rounded_integer(word, std::real(value))) {
      throw Error(fmt::format("double precision would round {}; add .0 to it to allow that",
                              printable(word)));
    }
  }
  return value;
}

/// One row after another.
template <Scalar T>
std::vector<T> read_rows(TableText& text, std::int64_t cols, const Reading& reading) {
  const std::string shape = fmt::format("the first row has {} value{}", cols, cols > 1 ? "s" : "");
  Expected expected = text.expecting(shape);
  if (!reading.options.several_columns) expected.shape = "a text vector has one value a line";
  expected.width = cols;
  if (const auto length = reading.options.length; length && cols == 1) {
    expected.most = *length;
    expected.too_many =
        fmt::format("the vector is longer than the matrix needs, which is length {}", *length);
  }
  const auto parse = [&](Words& words, std::int64_t index) {
    return parse_text_value<T>(words, reading, index, cols);
  };
  std::vector<T> values;
  read_values(text.lines(), expected, reading, parse, values);
  return values;
}

std::vector<std::string_view> first_row(std::string_view text) {
  Words words(text);
  while (!words.at_text_end() && words.at_line_end()) words.skip_line();
  std::vector<std::string_view> row;
  while (!words.at_text_end() && !words.at_line_end()) row.push_back(words.word("value"));
  return row;
}

/// Whether a column is 0, 1, 2... or 1, 2, 3...
template <Scalar T>
bool counts_rows(std::span<const T> column) {
  const auto skips = [](T a, T b) { return b != a + T{1}; };
  return column.size() > 1 && (column[0] == T{0} || column[0] == T{1}) &&
         std::ranges::adjacent_find(column, skips) == column.end();
}

template <Scalar T>
DenseColumns<Real<T>> read_table(TableText& text, std::span<const std::string_view> row,
                                 const Reading& reading) {
  Lines& lines = text.lines();
  const std::int64_t cols = reading.options.several_columns && !row.empty() ? std::ssize(row) : 1;
  // A named column belongs to a table, but may still be no vector.
  const bool is_named = reading.keeps_shape && text.layout().has_names;
  const bool may_count_rows = cols > 1 && !is_named && std::ranges::all_of(row[0], is_digit);
  std::vector<T> values = read_rows<T>(text, cols, reading);
  const VectorShape shape(std::ssize(values) / cols, cols, reading);
  if (shape.objection && values.empty()) lines.stream().fail(*shape.objection);
  if (shape.objection) lines.fail(*shape.objection);
  values = by_columns(std::move(values), shape.count);
  if (may_count_rows && shape.count > 1 &&
      counts_rows(std::span<const T>(values).first(shape.length))) {
    lines.stream().fail(
        "its first column could be row numbers or values; remove it, or add .0 to its first value "
        "to keep it");
  }
  return {std::move(values), shape.count};
}

template <Scalar T>
void append_text_value(std::string& text, T value, int digits) {
  append_real(text, std::real(value), digits);
  if constexpr (kIsComplex<T>) {
    if (!std::signbit(value.imag())) text += '+';
    append_real(text, value.imag(), digits);
    text += 'j';
  }
}

}  // namespace

template <std::floating_point R>
DenseColumns<R> read_text_columns(Stream& in, const Reading& reading) {
  TableText text(in, reading);
  const std::vector<std::string_view> row = first_row(text.lines().batch());
  const bool has_complex = std::ranges::any_of(row, [](std::string_view word) {
    return is_complex(word) && word.find_first_of("0123456789+-") != std::string_view::npos;
  });
  if (reading.yields_complex(in, has_complex))
    return read_table<std::complex<R>>(text, row, reading);
  return read_table<R>(text, row, reading);
}

template <Scalar T>
Contents as_text(std::span<const T> values, std::int64_t count, int digits) {
  const std::int64_t rows = std::ssize(values) / count;
  const bool looks_numbered = count > 1 && !kIsComplex<T> && counts_rows(values.first(rows));
  const auto encode = [=](std::int64_t row, std::int64_t end) {
    std::string text;
    for (; row < end; ++row) {
      for (std::int64_t j = 0; j < count; ++j) {
        append_text_value(text, values[j * rows + row], digits);
        if (looks_numbered && row == 0 && j == 0) text += ".0";
        text += j + 1 < count ? ' ' : '\n';
      }
    }
    return text;
  };
  return {"", rows, encode};
}

template DenseColumns<float> read_text_columns(Stream&, const Reading&);
template DenseColumns<double> read_text_columns(Stream&, const Reading&);
TREADLE_INSTANTIATE_FUNCTION(as_text);

}  // namespace treadle::detail
