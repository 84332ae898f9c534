// The header is read by its words, not its columns. Its counts of lines are often wrong, and the
// sizes make them needless.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include <treadle/core/error.hpp>

#include "io/formats/boeing.hpp"
#include "io/text/counts.hpp"
#include "io/text/words.hpp"

namespace treadle::detail {
namespace {

constexpr std::string_view kFieldLetters = "ricpq";
constexpr std::string_view kSymmetryLetters = "urszh";
constexpr int kLinesAboveType = 2;  // the title and the counts of lines

bool starts_with_type(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(" \t\r\n"));
  // A title may start with such a word too.
  const std::size_t next = line.find_first_not_of(" \t", word.size());
  return is_boeing_type(lower_case(word)) &&
         next == line.find_first_of("-0123456789", word.size()) && next != std::string_view::npos;
}

std::string_view next_header_line(Lines& lines) {
  if (!lines.peek_content()) lines.fail("the file ends early, inside its header");
  return lines.next().value_or("\n");
}

void read_type(std::string_view type, BoeingHeader& header) {
  using enum StoredSymmetry;
  constexpr std::array kFields{Field::real, Field::integer, Field::complex, Field::pattern,
                               Field::pattern};
  constexpr std::array kSymmetries{general, general, symmetric, skew, hermitian};
  header.field = kFields.at(kFieldLetters.find(type[0]));
  header.symmetry = kSymmetries.at(kSymmetryLetters.find(type[1]));
  if (type[2] == 'a') return;
  header.layout = type[1] == 'r' ? BoeingLayout::rectangular_elements : BoeingLayout::elements;
}

void read_type_and_sizes(Lines& lines, BoeingHeader& header) {
  for (int line = 0; line < kLinesAboveType; ++line) lines.next();
  std::string_view line = next_header_line(lines);
  while (!starts_with_type(line)) line = next_header_line(lines);
  const std::vector<std::string> words = lower_case_words(line);
  read_type(words[0], header);
  if (words[0].starts_with('q')) {
    lines.fail(
        "its values are in another file; to read the pattern alone, change the type's Q to P");
  }
  const bool is_assembled = header.layout == BoeingLayout::columns;
  const bool counts_values = !is_assembled && header.field != Field::pattern;
  if (words.size() < (counts_values ? 5U : 4U) || words.size() > 5) {
    lines.fail(is_assembled ? "the size line needs the type, rows, columns and entry count"
                            : "the size line needs the type, variables, elements, index count and "
                              "value count");
  }
  header.size_line = lines.number();
  header.rows = parse_count(words[1], kRowCount, lines);
  header.lists = parse_count(words[2], is_assembled ? kColumnCount : kEntryCount, lines);
  header.indices = parse_count(words[3], kEntryCount, lines);
  header.values = is_assembled ? header.indices : 0;
  if (counts_values) header.values = parse_count(words[4], kEntryCount, lines);
  if (header.layout == BoeingLayout::rectangular_elements) header.lists *= 2;

  if (is_assembled) check_square(header.symmetry, header.rows, header.lists, lines);
  const std::int64_t values = header.field == Field::pattern ? 0 : header.values;
  check_file_holds(static_cast<double>(header.lists + header.indices + values), "numbers", 1,
                   lines);
}

/// Formats may touch, hold blanks inside their parentheses, or lack the parentheses.
std::vector<std::string> formats_on(std::string_view line) {
  std::vector<std::string> formats(1);
  int depth = 0;
  for (const char c : line) {
    const bool is_gap = c == '\n' || c == '\r' || (depth == 0 && (c == ' ' || c == '\t'));
    if (!is_gap) formats.back() += c;
    if (c == '(') ++depth;
    if (c == ')') --depth;
    if ((is_gap || (c == ')' && depth == 0)) && !formats.back().empty()) formats.emplace_back();
  }
  formats.pop_back();
  return formats;
}

/// Pointers start with a digit.
bool rhs_line_follows(Lines& lines) {
  const std::optional<std::string_view> line = lines.peek_content();
  if (!line) return false;
  const char first = lower_case_words(*line).front().front();
  return first >= 'a' && first <= 'z';
}

void read_rhs_sizes(Lines& lines, BoeingHeader& header, const Reading& reading) {
  std::vector<std::string> words = lower_case_words(next_header_line(lines));
  header.rhs.size_line = lines.number();
  if (!reading.options.with_rhs) return;
  const char storage = words[0][0];
  // "F X" has solutions but no guesses.
  words.erase(words.begin(), words.begin() + (words.size() > 1 && words[1] == "x" ? 2 : 1));
  header.rhs.is_full = storage == 'f';
  const bool is_sparse = !header.rhs.is_full && header.layout == BoeingLayout::columns;
  if ((storage != 'f' && storage != 'm') || words.size() < (is_sparse ? 2U : 1U)) {
    lines.fail("the line needs the right-hand sides' type (F or M), count and index count");
  }
  if (header.layout == BoeingLayout::rectangular_elements) {
    lines.fail("right-hand sides of rectangular elements are not supported");
  }
  header.rhs.count = parse_count(words[0], kColumnCount, lines);
  if (is_sparse) header.rhs.indices = parse_count(words[1], kEntryCount, lines);

  const auto count = static_cast<double>(header.rhs.count);
  const auto each = static_cast<double>(header.rhs.is_full ? header.rows : header.indices);
  check_file_holds(is_sparse ? count + 2 * static_cast<double>(header.rhs.indices) : count * each,
                   "numbers", 1, lines);
}

/// A format that is not needed may be anything.
void parse_formats(const std::vector<std::string>& formats, BoeingHeader& header) {
  const bool has_values = header.field != Field::pattern;
  if (formats.size() < (has_values ? 3U : 2U)) {
    throw Error(fmt::format("the line needs the formats of the pointers{}",
                            has_values ? ", indices and values" : " and indices"));
  }
  header.pointer_format = parse_fortran_format(formats[0]);
  header.index_format = parse_fortran_format(formats[1]);
  if (has_values) header.value_format = parse_fortran_format(formats[2]);
  if (header.rhs.count == 0) return;
  header.rhs.format = parse_fortran_format(formats.size() > 3 ? formats[3] : formats.back());
}

}  // namespace

bool is_boeing_type(std::string_view word) {
  return word.size() == 3 && kFieldLetters.find(word[0]) != std::string_view::npos &&
         kSymmetryLetters.find(word[1]) != std::string_view::npos &&
         (word[2] == 'a' || word[2] == 'e');
}

bool looks_like_boeing(std::string_view head) {
  const char line_end = head.find('\n') == std::string_view::npos ? '\r' : '\n';
  for (int line = 1; head.find(line_end) != std::string_view::npos; ++line) {
    head.remove_prefix(head.find(line_end) + 1);
    if (line >= kLinesAboveType && starts_with_type(head)) return true;
  }
  return false;
}

BoeingHeader read_boeing_header(Lines& lines, const Reading& reading) {
  BoeingHeader header;
  read_type_and_sizes(lines, header);
  const std::vector<std::string> formats = formats_on(next_header_line(lines));
  const std::int64_t format_line = lines.number();
  if (!formats.empty() && !formats.front().starts_with('('))
    reading.warn(lines.stream(), "its formats lack their parentheses");
  if (rhs_line_follows(lines)) read_rhs_sizes(lines, header, reading);
  try {
    parse_formats(formats, header);
  } catch (const Error& error) {
    lines.stream().fail(format_line, error.what());
  }
  return header;
}

}  // namespace treadle::detail
