#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace treadle::detail {

constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r';
}

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool starts_comment(char c) {
  return c == '%' || c == '#';
}

inline std::string_view trimmed(std::string_view text, std::string_view padding = " \t\r\n") {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// Any spelling of a real number: with a '+', with Fortran's exponents, NaN or infinity.
/// Throws an Error that gives the cause alone.
template <std::floating_point R>
R parse_real(std::string_view word);

/// A real number that is whole, such as "12", "+12" or "1.2e1".
double parse_whole(std::string_view word);

/// The words of a line that ends in '\n', up to its comment.
std::vector<std::string> lower_case_words(std::string_view line);

/// A cursor over text that ends in '\n'. Words are parted by blanks, and one that starts with '%'
/// or '#' opens a comment. Errors give the cause alone, since the caller knows the line.
///
/// The inline paths take the usual spellings and leave the rest, and all errors, to calls.
class Words {
 public:
  explicit Words(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  bool at_text_end() const { return at_ == end_; }
  std::string_view rest() const { return {at_, end_}; }

  bool at_line_end() {
    skip_blanks();
    return *at_ == '\n' || starts_comment(*at_);
  }

  /// At the end of a line: whether it has a comment.
  bool at_comment() const { return *at_ != '\n'; }

  void skip_to_line_end() {
    while (*at_ != '\n') ++at_;
  }

  void skip_line() {
    skip_to_line_end();
    ++at_;
  }

  /// The next word. If the line has no more, the Error says that `what` is missing.
  std::string_view word(std::string_view what) {
    skip_blanks();
    const std::string_view found = word_at(at_, what);
    at_ += found.size();
    return found;
  }

  /// The size of an axis that only its indices give.
  static constexpr std::int64_t kAnySize = std::numeric_limits<std::int32_t>::max();

  /// Reads one of `size` indices that start at `base`, and returns it counted from 0.
  std::int32_t index(std::int64_t size, std::string_view axis, int base) {
    constexpr std::ptrdiff_t kMostDigits = 10;
    skip_blanks();
    const char* after = at_;
    std::uint64_t value = 0;
    for (; is_digit(*after); ++after) value = 10 * value + (*after - '0');
    if (ends_word(*after) && after != at_ && after - at_ <= kMostDigits &&
        value - base < static_cast<std::uint64_t>(size)) [[likely]] {
      at_ = after;
      return static_cast<std::int32_t>(value - base);
    }
    return parse_index(word(axis), size, axis, base);
  }

  /// Reads a finite number in C's spelling, if that comes next.
  template <std::floating_point R>
  bool plain_real(R& value) {
    skip_blanks();
    const auto [after, error] = fast_float::from_chars(at_, end_, value);
    if (error != std::errc() || !ends_word(*after) || !std::isfinite(value)) [[unlikely]]
      return false;
    at_ = after;
    return true;
  }

  template <std::floating_point R>
  R real(std::string_view what) {
    R value{};
    return plain_real(value) ? value : parse_real<R>(word(what));
  }

 private:
  static bool ends_word(char c) { return c == '\n' || is_blank(c); }

  static std::string_view word_at(const char* start, std::string_view what);
  static std::int32_t parse_index(std::string_view word, std::int64_t size, std::string_view axis,
                                  int base);

  void skip_blanks() {
    while (is_blank(*at_)) ++at_;
  }

  const char* at_;
  const char* end_;
};

}  // namespace treadle::detail
