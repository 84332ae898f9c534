#include "io/formats/column.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "io/dense.hpp"
#include "io/formats/table.hpp"
#include "io/text/entries.hpp"
#include "io/text/numerals.hpp"
#include "io/text/values.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
void append_pieces(std::span<const Piece<std::complex<Real<T>>>> pieces, std::vector<T>& values) {
  for (const auto& piece : pieces) {
    const std::int64_t before = std::ssize(values);
    values.resize(values.size() + piece.entries.size());
    std::ranges::transform(piece.entries, values.begin() + before,
                           [](auto value) { return narrowed<T>(value); });
  }
}

/// One row after another.
template <std::floating_point R>
EitherVector<R> read_rows(TableText& text, std::int64_t cols, const Reading& reading) {
  using Complex = std::complex<R>;
  const std::string shape = fmt::format("the first row has {} value{}", cols, cols > 1 ? "s" : "");
  Expected expected = text.expecting(shape);
  if (!reading.options.several_columns) expected.shape = "a text vector has one value a line";
  expected.width = cols;
  if (const auto length = reading.options.length; length && cols == 1) {
    expected.most = *length;
    expected.too_many =
        fmt::format("the vector is longer than the matrix needs, which is length {}", *length);
  }
  ValueParser<R> parser(reading);
  const auto parse = [&](Words& words, std::int64_t index) {
    const Complex value = parser.next(words);
    if (!reading.options.finite_only || is_finite(value)) return value;
    throw Error(cols == 1 ? not_finite(value, index)
                          : not_finite(value, index / cols, index % cols));
  };
  EitherVector<R> values;
  const auto keep = [&](std::span<const Piece<Complex>> pieces) {
    const auto* const reals = std::get_if<std::vector<R>>(&values);
    if (reals && reading.yields_complex(text.lines().stream(), parser.has_met_complex())) {
      values = std::vector<Complex>(reals->begin(), reals->end());
    }
    std::visit([&](auto& all) { append_pieces(pieces, all); }, values);
  };
  keep({});  // gives an empty table its type
  read_entries<Complex>(text.lines(), expected, reading, parse, keep);
  return values;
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

/// What to add to the first value of a table, so that it is read back as it stands.
template <Scalar T>
std::string_view mark_of(std::span<const T> values, std::int64_t count, int digits,
                         char separator) {
  if (count == 1 || values.empty()) return "";
  const std::int64_t rows = std::ssize(values) / count;
  std::string first;
  std::string second;
  append_text_value(first, values[0], digits);
  append_text_value(second, values[rows], digits);
  if (separator == ',') {
    // Neither 1,5 nor 1.234,5 may pass for one number.
    if (is_numeral(trimmed(first, "-"))) return ".0";
    return first.size() > 4 && first[first.size() - 4] == '.' ? "0" : "";
  }
  const bool looks_indexed = count <= kMostCoordinateColumns + 1 && is_numeral(second);
  return is_numeral(first) && (looks_indexed || counts_rows(values.first(rows))) ? ".0" : "";
}

}  // namespace

template <std::floating_point R>
DenseColumns<R> read_text_columns(TableText& text, const Reading& reading) {
  const std::int64_t width = std::ssize(text.first_row());
  const std::int64_t cols = reading.options.several_columns && width > 0 ? width : 1;
  const auto as_array = [&](auto& values) -> DenseColumns<R> {
    const VectorShape shape(std::ssize(values) / cols, cols, reading);
    if (shape.objection && values.empty()) text.lines().stream().fail(*shape.objection);
    if (shape.objection) text.lines().fail(*shape.objection);
    return {by_columns(std::move(values), shape.count), shape.count};
  };
  EitherVector<R> by_rows = read_rows<R>(text, cols, reading);
  return std::visit(as_array, by_rows);
}

template <Scalar T>
Contents as_text(std::span<const T> values, std::int64_t count, int digits, char separator) {
  const std::int64_t rows = std::ssize(values) / count;
  const std::string_view mark = mark_of(values, count, digits, separator);
  const auto encode = [=](std::int64_t row, std::int64_t end) {
    std::string text;
    for (; row < end; ++row) {
      for (std::int64_t j = 0; j < count; ++j) {
        append_text_value(text, values[j * rows + row], digits);
        if (row == 0 && j == 0) text += mark;
        text += j + 1 < count ? separator : '\n';
      }
    }
    return text;
  };
  return {"", rows, encode};
}

template DenseColumns<float> read_text_columns(TableText&, const Reading&);
template DenseColumns<double> read_text_columns(TableText&, const Reading&);
TREADLE_INSTANTIATE_FUNCTION(as_text);

}  // namespace treadle::detail
