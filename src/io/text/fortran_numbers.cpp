#include "io/text/fortran_numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <system_error>
#include <utility>

#include <treadle/core/error.hpp>

#include "io/text/numerals.hpp"
#include "io/text/words.hpp"
#include "io/tuning.hpp"

namespace treadle::detail {
namespace {

// Columns 73 to 80 of a punched card may hold its number, or what is left of the card before.
constexpr std::size_t kDataColumns = 72;
constexpr std::size_t kCardColumns = 80;

bool is_padding(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

bool is_exponent_letter(char c) {
  return c == 'E' || c == 'D' || c == 'e' || c == 'd';
}

std::string_view without_padding(std::string_view text) {
  while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
  return text;
}

/// Consumes a sign, and says whether it was a minus.
bool take_minus(std::string_view& text) {
  const bool is_minus = text.starts_with('-');
  if (is_minus || text.starts_with('+')) text.remove_prefix(1);
  return is_minus;
}

std::optional<std::int64_t> signed_integer(std::string_view text) {
  const bool is_minus = take_minus(text);
  const char* const end = text.data() + text.size();
  std::int64_t value = 0;
  const auto [after, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || after != end || text.starts_with('-')) return std::nullopt;
  return is_minus ? -value : value;
}

/// Of "E+05", "D 05", "d5" or "+105".
std::optional<std::int64_t> exponent_of(std::string_view text) {
  constexpr std::int64_t kBeyondAnyRange = 1'000'000;
  if (is_exponent_letter(text.front())) text = without_padding(text.substr(1));
  const std::optional<std::int64_t> exponent = signed_integer(text);
  if (!exponent) return std::nullopt;
  return std::clamp(*exponent, -kBeyondAnyRange, kBeyondAnyRange);
}

}  // namespace

std::int64_t FortranNumbers::integer() {
  const std::string_view word = next_word();
  const std::optional<std::int64_t> value = signed_integer(word);
  if (!value) fail(fmt::format("among the {}, '{}' is not an integer", what_, printable(word)));
  return *value;
}

template <std::floating_point R>
R FortranNumbers::real() {
  const std::string_view word = next_word();
  respell(word, format_.fields[used_ - 1]);
  try {
    return parse_real<R>(spelling_);
  } catch (const Error& error) {
    fail(error.what());
  }
}

template float FortranNumbers::real();
template double FortranNumbers::real();

std::string_view FortranNumbers::next_word() {
  if (used_ == words_.size()) {
    const std::string_view line = next_line();
    const std::int64_t count = std::min(std::ssize(format_.fields), count_ - found_);
    split_at_blanks(line);
    if (std::ssize(words_) != count || may_count_a_card_number(line)) cut_into_fields(line, count);
    check_not_cut_short(line);
    found_ += count;
    used_ = 0;
  }
  return words_[used_++];
}

std::string_view FortranNumbers::next_line() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    if (lines_.number() % io_tuning::kLinesPerReport == 0) reading_.report_progress();
    if (!without_padding(*line).empty()) return *line;
  }
  fail(fmt::format("the file ends early: {} {} declared, {} found", count_, what_, found_));
}

void FortranNumbers::split_at_blanks(std::string_view line) {
  words_.clear();
  for (line = without_padding(line); !line.empty();) {
    // Old compilers wrote a blank for the exponent's plus: 1.0D 00.
    std::size_t end = 1;
    while (end < line.size() && (!is_padding(line[end]) || is_exponent_letter(line[end - 1])))
      ++end;
    words_.push_back(line.substr(0, end));
    line = without_padding(line.substr(end));
  }
}

/// Where numbers end with their fields, the last of a file must too.
void FortranNumbers::check_not_cut_short(std::string_view line) {
  const auto fills_field = [&](std::size_t k) {
    const FortranField& field = format_.fields[k];
    return words_[k].data() + words_[k].size() - line.data() >=
           static_cast<std::ptrdiff_t>(field.start + field.width);
  };
  const std::size_t last = words_.size() - 1;
  if (last > 0) fields_are_filled_ = fills_field(last - 1);
  if (lines_.broke_off() && fields_are_filled_ && !fills_field(last))
    fail(fmt::format("the file ends early, inside the number '{}'", printable(words_[last])));
  fields_are_filled_ = fills_field(last);
}

/// Then two fields that touch could make up for it in the count of words.
bool FortranNumbers::may_count_a_card_number(std::string_view line) const {
  const auto fits = [](std::string_view word, const FortranField& field) {
    return word.size() <= field.width;
  };
  return words_.back().data() >= line.data() + std::min(kDataColumns, line.size()) &&
         std::ranges::mismatch(words_, format_.fields, fits).in1 != words_.end();
}

// Fortran would take a blank field for zero and skip what is left over, which hides damage.
void FortranNumbers::cut_into_fields(std::string_view line, std::size_t count) {
  const auto part = [&](std::size_t start, std::size_t width) {
    return line.substr(std::min(start, line.size()), width);
  };
  const auto refuse = [&] {
    fail(fmt::format("the line should hold {} of the {}, in the format {}", count, what_,
                     format_.text));
  };
  words_.clear();
  std::size_t end = 0;
  for (const FortranField& field : std::span(format_.fields).first(count)) {
    const std::string_view text = part(field.start, field.width);
    const std::string_view word = without_padding(text);
    if (word.empty() || !without_padding(part(end, field.start - end)).empty()) refuse();
    if (field.is_integer && (text.size() < field.width || is_padding(text.back()))) refuse();
    words_.push_back(word);
    end = field.start + field.width;
  }
  const bool may_be_numbered =
      end <= kDataColumns && without_padding(part(kCardColumns, line.size())).empty();
  if (!without_padding(part(end, may_be_numbered ? kDataColumns - end : line.size())).empty())
    refuse();
}

// The point and the scale factor move the exponent, so that the value is rounded only once.
void FortranNumbers::respell(std::string_view word, const FortranField& field) {
  std::size_t end = word.starts_with('-') || word.starts_with('+') ? 1 : 0;
  while (end < word.size() && (word[end] == '.' || (word[end] >= '0' && word[end] <= '9'))) ++end;
  const std::string_view digits = word.substr(0, end);
  // Fortran's G scales such a number when it reads, but not when it writes. The writer is believed.
  const int scale = field.is_general ? 0 : field.scale;
  std::optional<std::int64_t> exponent =
      end == word.size() ? -scale : exponent_of(word.substr(end));
  if (!exponent || digits.find_first_of("123456789") == std::string_view::npos) {
    const bool is_zero = exponent && digits.find('0') != std::string_view::npos;
    spelling_ = is_zero ? digits : word;  // else NaN, infinity or no number
    return;
  }
  const bool point_is_implied = field.decimals > 0 && digits.find('.') == std::string_view::npos;
  if (point_is_implied) *exponent -= field.decimals;
  spelling_ = digits;
  spelling_ += 'e';
  append_index(spelling_, *exponent);
  if (point_is_implied) warn_once(word, "has no decimal point");
  if (end == word.size() && scale != field.scale)
    warn_once(word, "was written without the scale factor");
}

void FortranNumbers::warn_once(std::string_view word, std::string_view why) {
  if (std::exchange(has_warned_, true)) return;
  reading_.warn(lines_.stream(),
                fmt::format("{} on line {} {}, so under the format {} it is read as {}",
                            printable(word), lines_.number(), why, format_.text, spelling_));
}

}  // namespace treadle::detail
