#include "io/formats/column.hpp"

#include <fmt/core.h>

#include <cmath>
#include <string>
#include <vector>

#include "io/text/entries.hpp"
#include "io/text/numerals.hpp"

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
std::vector<T> read_as(Lines& lines, const Reading& reading) {
  Expected expected{.shape = "a text vector has one value a line", .from_spreadsheet = true};
  if (const auto length = reading.options.length) {
    expected.most = *length;
    expected.too_many =
        fmt::format("the vector is longer than the matrix needs, which is length {}", *length);
  }
  const auto parse = [&](Words& words, std::int64_t row) {
    T value;
    if constexpr (kIsComplex<T>) {
      value = parse_complex<Real<T>>(words.word("value"));
    } else {
      value = words.real<T>("value");
    }
    if (reading.options.finite_only && !is_finite(value)) throw Error(not_finite(value, row));
    return value;
  };
  std::vector<T> values;
  read_values(lines, expected, reading, parse, values);
  if (const auto cause = reading.objection_to_length(std::ssize(values))) {
    if (values.empty()) lines.stream().fail(*cause);
    lines.fail(*cause);
  }
  return values;
}

}  // namespace

template <std::floating_point R>
EitherVector<R> read_column(Stream& in, const Reading& reading) {
  Lines lines(in, reading.team.size());
  const auto first_line = lines.peek_content();
  const std::string_view first = first_line ? Words(*first_line).word("value") : "";
  const bool has_digits = first.find_first_of("0123456789+-") != std::string_view::npos;
  if (reading.yields_complex(in, has_digits && is_complex(first))) {
    return read_as<std::complex<R>>(lines, reading);
  }
  return read_as<R>(lines, reading);
}

template <Scalar T>
Contents as_column(std::span<const T> values, int digits) {
  const auto encode = [=](std::int64_t i, std::int64_t end) {
    std::string text;
    for (; i < end; ++i) {
      append_real(text, std::real(values[i]), digits);
      if constexpr (kIsComplex<T>) {
        if (!std::signbit(values[i].imag())) text += '+';
        append_real(text, values[i].imag(), digits);
        text += 'j';
      }
      text += '\n';
    }
    return text;
  };
  return {"", std::ssize(values), encode};
}

template EitherVector<float> read_column<float>(Stream&, const Reading&);
template EitherVector<double> read_column<double>(Stream&, const Reading&);
#define TREADLE_INSTANTIATE(T) template Contents as_column(std::span<const T>, int);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
