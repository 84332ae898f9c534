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
T parse_text_value(Words& words, const Reading& reading, std::int64_t row,
                   std::optional<std::int64_t> column = std::nullopt) {
  Words start = words;
  T value;
  if constexpr (kIsComplex<T>) {
    value = parse_complex<Real<T>>(words.word("value"));
  } else {
    value = words.real<T>("value");
  }
  if (reading.options.finite_only && !is_finite(value)) throw Error(not_finite(value, row, column));
  if (reading.exact_integers && std::abs(std::real(value)) >= kExactBelow) {
    const std::string_view word = start.word("value");
    if (is_rounded_integer(word, std::real(value))) {
      throw Error(fmt::format("double precision would round {}; add .0 to it to allow that",
                              printable(word)));
    }
  }
  return value;
}

template <Scalar T>
std::vector<T> read_one_column(TableText& text, const Reading& reading) {
  Expected expected =
      text.expecting(reading.options.several_columns ? "the first row has one value"
                                                     : "a text vector has one value a line");
  if (const auto length = reading.options.length) {
    expected.most = *length;
    expected.too_many =
        fmt::format("the vector is longer than the matrix needs, which is length {}", *length);
  }
  const auto parse = [&](Words& words, std::int64_t row) {
    return parse_text_value<T>(words, reading, row);
  };
  std::vector<T> values;
  read_values(text.lines(), expected, reading, parse, values);
  return values;
}

/// One row after another.
template <Scalar T>
std::vector<T> read_rows(TableText& text, std::int64_t cols, const Reading& reading) {
  using Row = std::vector<T>;
  const std::string shape = fmt::format("the first row has {} values", cols);
  const auto parse = [&](Words& words, std::int64_t row) {
    Row values(cols);
    for (std::int64_t j = 0; j < cols; ++j) {
      if (words.at_line_end()) {
        words.check_comment(CommentPlace::after_number);
        throw Error(fmt::format("the line ends before value {}: {}", j + 1, shape));
      }
      values[j] = parse_text_value<T>(words, reading, row, j);
    }
    return values;
  };
  std::vector<T> all;
  const auto keep = [&](std::span<const Piece<Row>> pieces) {
    for (const Piece<Row>& piece : pieces) {
      for (const Row& row : piece.entries) all.insert(all.end(), row.begin(), row.end());
    }
  };
  read_entries<Row>(text.lines(), text.expecting(shape), reading, parse, keep);
  return all;
}

/// The comments before it are consumed, but a spreadsheet's cell is not taken for one.
std::string_view first_row(Lines& lines) {
  for (; !lines.batch().empty(); lines.next()) {
    Words words(lines.batch());
    if (!words.at_line_end()) return lines.batch();
    try {
      words.check_comment(CommentPlace::own_line);
    } catch (const Error& error) {
      lines.stream().fail(lines.number() + 1, error.what());
    }
  }
  return "\n";
}

bool starts_with_digits(std::string_view row) {
  return Words(row).word("value").find_first_not_of("0123456789") == std::string_view::npos;
}

/// Whether a column is 0, 1, 2... or 1, 2, 3...
template <Scalar T>
bool counts_rows(std::span<const T> column) {
  const auto skips = [](T a, T b) { return b != a + T{1}; };
  return column.size() > 1 && (column[0] == T{0} || column[0] == T{1}) &&
         std::ranges::adjacent_find(column, skips) == column.end();
}

template <Scalar T>
DenseColumns<Real<T>> read_table(TableText& text, std::int64_t cols, const Reading& reading) {
  Lines& lines = text.lines();
  // A named column belongs to a table, but may still be no vector.
  const bool is_named = reading.keeps_shape && text.style().named_cells == cols;
  const bool may_count_rows = cols > 1 && !is_named && starts_with_digits(first_row(lines));
  std::vector<T> values =
      cols == 1 ? read_one_column<T>(text, reading) : read_rows<T>(text, cols, reading);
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
  Lines& lines = text.lines();
  std::int64_t cols = 0;
  bool has_complex = false;
  for (Words words(first_row(lines)); !words.at_line_end(); ++cols) {
    const std::string_view word = words.word("value");
    const bool has_digits = word.find_first_of("0123456789+-") != std::string_view::npos;
    has_complex = has_complex || (has_digits && is_complex(word));
  }
  if (cols == 0 || !reading.options.several_columns) cols = 1;
  if (reading.yields_complex(in, has_complex))
    return read_table<std::complex<R>>(text, cols, reading);
  return read_table<R>(text, cols, reading);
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
#define TREADLE_INSTANTIATE(T) template Contents as_text(std::span<const T>, std::int64_t, int);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
