#include "io/text/words.hpp"

#include <fmt/core.h>

#include <string>

#include <treadle/core/error.hpp>

#include "io/bytes/stream.hpp"

namespace treadle::detail {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// Respells a number as C would: no leading '+', and an 'e' before the exponent, where Fortran
/// has a 'D', or no letter at all before three digits.
std::string in_c_spelling(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  std::string text(word);
  const std::size_t mark = text.find_first_not_of("0123456789.", 1);
  if (mark == std::string::npos) return text;
  if (text[mark] == 'D' || text[mark] == 'd') text[mark] = 'e';
  if ((text[mark] == '+' || text[mark] == '-') && text.size() == mark + 4 &&
      text.find('.') < mark) {
    text.insert(mark, 1, 'e');
  }
  return text;
}

std::string_view advice_on(std::string_view word) {
  if (word.find_first_of(kDigits) == std::string_view::npos) return "";
  if (word.find_first_of(",;") == std::string_view::npos) return "";
  return ": write a decimal point rather than a decimal comma, no thousands separator, and a blank "
         "between numbers";
}

}  // namespace

template <std::floating_point R>
R parse_real(std::string_view word) {
  const std::string text = in_c_spelling(word);
  const char* const end = text.data() + text.size();
  R value{};
  const auto [after, error] = fast_float::from_chars(text.data(), end, value);
  if (error == std::errc::invalid_argument || after != end) {
    throw Error(fmt::format("'{}' is not a number{}", printable(word), advice_on(word)));
  }
  if (std::isinf(value) && word.find_first_of(kDigits) != std::string_view::npos) {
    throw Error(fmt::format("{} is beyond the range of {}", printable(word),
                            std::same_as<R, float> ? "float" : "double"));
  }
  return value;
}

template float parse_real(std::string_view);
template double parse_real(std::string_view);

double parse_whole(std::string_view word) {
  const auto value = parse_real<double>(word);
  if (!std::isfinite(value) || value != std::trunc(value)) {
    throw Error(fmt::format("{} is not an integer", printable(word)));
  }
  return value;
}

std::vector<std::string> lower_case_words(std::string_view line) {
  std::vector<std::string> all;
  for (Words words(line); !words.at_line_end();) all.push_back(lower_case(words.word("")));
  return all;
}

std::string_view Words::word_at(const char* start, std::string_view what) {
  const char* after = start;
  while (!ends_word(*after)) ++after;
  if (after == start || starts_comment(*start)) {
    throw Error(fmt::format("the line ends before the {}", what));
  }
  return {start, after};
}

std::int32_t Words::parse_index(std::string_view word, std::int64_t size, std::string_view axis,
                                int base) {
  const double index = parse_whole(word) - base;
  if (index >= 0 && index < static_cast<double>(size)) return static_cast<std::int32_t>(index);
  const bool is_zero = index == -1 && base == 1;
  throw Error(fmt::format(
      "{0} index {1} is out of range: there are {2}{3} {0}s, counted from {4}{5}", axis,
      printable(word), size == kAnySize ? "at most " : "", size, base,
      is_zero ? "; if the file counts from 0, say so with --index-base 0, or index_base" : ""));
}

}  // namespace treadle::detail
