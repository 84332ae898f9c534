#include "io/text/table_style.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "io/bytes/stream.hpp"
#include "io/text/comments.hpp"
#include "io/text/empty_cells.hpp"

namespace treadle::detail {
namespace {

constexpr std::string_view kPadding = " \t\r\"[]";
constexpr std::string_view kBetweenCells = " \t\r\"[],;";
constexpr std::string_view kNumerals = "0123456789";
constexpr std::size_t kMostTitles = 20;
constexpr std::size_t kSampledRows = 1000;

struct SampleLine {
  std::string_view text;  // without its comment, and the blanks around it
  std::size_t start;
  std::string_view indented;  // with the tabs before it
};

std::string_view trimmed(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// A spreadsheet's #N/A is not one.
std::string_view without_comment(std::string_view line) {
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool starts_word = at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t';
    if (!starts_word || (line[at] != '%' && line[at] != '#')) continue;
    if (!objection_to_comment(line.substr(at), CommentPlace::own_line)) return line.substr(0, at);
    break;
  }
  return line;
}

std::vector<SampleLine> lines_with_cells(std::string_view sample, std::size_t start) {
  std::vector<SampleLine> lines;
  while (start < sample.size() && lines.size() < kSampledRows) {
    const std::size_t end = std::min(sample.find('\n', start), sample.size());
    const std::string_view line =
        trimmed(without_comment(sample.substr(start, end - start)), " \r");
    if (!trimmed(line, kBetweenCells).empty())
      lines.push_back({trimmed(line, " \t\r"), start, line});
    start = end + 1;
  }
  return lines;
}

/// Or the first byte of one in UTF-8. Signs, currencies and wide digits start with other bytes.
bool is_letter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return (c >= 'a' && c <= 'z') || (byte >= 0xC3 && byte <= 0xED && byte != 0xE2);
}

/// What a spreadsheet or Fortran writes in place of a number, and the wide digits of East Asia.
bool stands_for_number(std::string_view cell, bool fills_line) {
  constexpr std::size_t kWidestField = 25;
  const bool is_overflow = fills_line && cell.size() <= kWidestField && trimmed(cell, "*").empty();
  const bool is_wide = cell >= "\xef\xbc\x8b" && cell < "\xef\xbc\x9a";
  return cell.starts_with('#') || cell.starts_with("err:") || is_overflow || is_wide;
}

/// A number that is spelled wrongly, or missing, must be refused and not skipped.
bool is_title(std::string_view line) {
  constexpr std::array kValues{"nan", "inf",  "infinity", "infj",     "nanj",  "na",
                               "n/a", "null", "none",     "true",     "false", "?",
                               "",    "<na>", "n.a.",     "missing",  "n.a",   "n.d.",
                               "n/d", "nil",  "tbd",      "undefined"};
  line = trimmed(line, kBetweenCells);
  const std::string cell = lower_case(line.substr(0, line.find_first_of(kBetweenCells)));
  const std::string_view word = trimmed(cell, "+-(");
  const auto is_value = [&](std::string_view value) {
    return word.substr(0, word.find_first_of("+-(")) == value;
  };
  if (stands_for_number(cell, cell == line) ||
      (!cell.starts_with("--") && std::ranges::any_of(kValues, is_value))) {
    return false;
  }
  const std::string_view lead = word.substr(0, word.find_first_of(kNumerals));
  return lead == word || std::ranges::any_of(lead, is_letter);
}

std::size_t end_of_label(std::string_view row, char separator) {
  return row.find(separator, row.starts_with('"') ? row.find('"', 1) : 0);
}

/// The separator, if the header is as pandas and R write it: an empty cell and then names, or else
/// 0, 1, 2...
std::optional<char> separator_after_labels(std::string_view header, std::string_view next) {
  header = trimmed(header, "\"");
  if (header.find_first_of(",;\t") != 0) return std::nullopt;
  const char separator = header.front();
  const std::size_t label_end = end_of_label(next, separator);
  if (label_end == 0 || label_end == std::string_view::npos) return std::nullopt;
  // Tabs also indent.
  if (separator == '\t' && std::ranges::count(header, '\t') != std::ranges::count(next, '\t')) {
    return std::nullopt;
  }
  const bool is_numbered =
      header.substr(1) == "0" || header.starts_with(fmt::format("{0}0{0}1", separator));
  const bool heads = (is_numbered || is_title(header)) && !is_title(next.substr(label_end));
  return heads ? std::optional(separator) : std::nullopt;
}

/// As 1,5 and 1,234,567.8 and 1.234,5 could be.
bool could_be_one_number(std::string_view word) {
  word = trimmed(word, "+-");
  std::string shape(word.substr(0, word.find_first_of("eE")));
  if (word.find(',', shape.size()) != std::string_view::npos) return false;
  std::ranges::replace_if(shape, [](char c) { return c >= '0' && c <= '9'; }, '0');
  const auto is_grouped = [&](std::string_view group, char point) {
    std::string_view rest = shape;
    const std::size_t lead = std::min(rest.find_first_not_of('0'), rest.size());
    rest.remove_prefix(lead);
    while (lead > 0 && lead <= 3 && rest.starts_with(group)) rest.remove_prefix(group.size());
    return rest.empty() || (rest.size() > 1 && rest[0] == point &&
                            rest.find_first_not_of('0', 1) == std::string_view::npos);
  };
  return is_grouped(",000", '.') || is_grouped(".000", ',');
}

bool shows_commas_to_separate(std::string_view line) {
  if (line.starts_with('[') && line.find(',') != std::string_view::npos) return true;
  while (!(line = trimmed(line, kPadding)).empty()) {
    const std::string_view word = line.substr(0, line.find_first_of(kPadding));
    const std::string_view inner = word.substr(0, word.find_last_not_of(',') + 1);
    const bool has_inner_comma = inner.find(',') != std::string_view::npos;
    if (has_inner_comma ? !could_be_one_number(inner) : inner != word) return true;
    line.remove_prefix(word.size());
  }
  return false;
}

/// Those that part names, unlike the commas of u(x,t), "F,G" and 3,5 V.
std::int64_t separators_in(std::string_view header, char separator) {
  const auto is_digit = [&](std::size_t at) {
    return at < header.size() && kNumerals.find(header[at]) != std::string_view::npos;
  };
  std::int64_t count = 0;
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t at = 0; at < header.size(); ++at) {
    const char c = header[at];
    if (c == '"') is_quoted = !is_quoted;
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    const bool is_decimal = c == ',' && is_digit(at - 1) && is_digit(at + 1);
    if (c == separator && depth <= 0 && !is_quoted && !is_decimal) ++count;
  }
  return count;
}

/// People line numbers up with runs of tabs. Beside single tabs, a run is rather an empty cell.
bool has_single_tab(std::string_view row) {
  for (std::size_t at = 1; at + 1 < row.size(); ++at) {
    if (row[at] == '\t' && row[at - 1] != '\t' && row[at + 1] != '\t') return true;
  }
  return false;
}

char separator_of(std::span<const SampleLine> rows, const TableStyle& style,
                  std::optional<std::int64_t> length) {
  const std::string_view first = rows.front().text;
  if (first.find(';') != std::string_view::npos) return ';';
  const std::int64_t commas = std::ranges::count(first, ',');
  if (commas == 0) return std::ranges::any_of(rows, has_single_tab, &SampleLine::text) ? '\t' : ' ';
  const bool has_header_alike = separators_in(style.header, ',') == commas &&
                                style.header.find(", ") == std::string_view::npos;
  const bool fills_vector = rows.size() == 1 && commas + 1 == length;
  const bool shows = std::ranges::any_of(rows, shows_commas_to_separate, &SampleLine::text);
  return has_header_alike || fills_vector || shows ? ',' : ' ';
}

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  while (!(line = trimmed(line, kBetweenCells)).empty()) {
    words.push_back(line.substr(0, line.find_first_of(kBetweenCells)));
    line.remove_prefix(words.back().size());
  }
  return words;
}

bool is_number(std::string_view word) {
  double value = 0;
  const char* const begin = std::to_address(word.begin());
  const char* const end = begin + word.size();
  return !word.empty() && fast_float::from_chars(begin, end, value).ptr == end;
}

/// Such as O.5 or l0, with a letter for the digit that it looks like, or q1.5, with a stray one.
bool is_mistyped_number(std::string_view word) {
  if (word.find('.') != std::string_view::npos && is_number(word.substr(1))) return true;
  std::string mended(word);
  std::ranges::replace_if(
      mended, [](char c) { return c == 'O' || c == 'o' || c == 'l' || c == 'I'; }, '0');
  return is_number(mended) &&
         (word == "O" || word.find_first_of(kNumerals) != std::string_view::npos);
}

/// Whether a title could as well be a row of `width` values, of which some are wrong.
bool could_be_row(std::string_view title, std::int64_t width) {
  const auto words = words_of(title);
  if (words.size() == 1) return width == 1 && is_mistyped_number(words.front());
  const std::int64_t numbers = std::ranges::count_if(words, is_number);
  const std::int64_t others = std::ssize(words) - numbers;
  return numbers > others || (numbers == others && std::ssize(words) == width);
}

/// Whether `row` is 0,1,2... above reals, as pandas heads columns that have no names.
bool numbers_columns(std::string_view row, std::string_view next) {
  std::string numbers = "0,1";
  for (int k = 2; numbers.size() < row.size(); ++k) numbers += fmt::format(",{}", k);
  return row == numbers && next.find('.') != std::string_view::npos;
}

/// To what would be skipped although it may hold values, or read although it may not.
std::optional<TableStyle::Objection> objection_to(const TableStyle& style, std::string_view sample,
                                                  std::span<const SampleLine> titles,
                                                  std::span<const SampleLine> rows) {
  const auto at = [&](std::size_t start, std::string cause) {
    return TableStyle::Objection{1 + std::ranges::count(sample.substr(0, start), '\n'),
                                 std::move(cause)};
  };
  const std::int64_t width = std::ssize(words_of(rows.front().text));
  for (const SampleLine& title : titles.first(titles.size() - (style.has_labels ? 1 : 0))) {
    if (!could_be_row(title.text, width)) continue;
    return at(
        title.start,
        fmt::format("'{}' could be a header or mistyped numbers; correct it, or put '# ' before it",
                    printable(title.text)));
  }
  if (titles.empty() && rows.size() > 1 && style.separator == ',' &&
      numbers_columns(rows[0].text, rows[1].text)) {
    return at(rows[0].start,
              "the line could be values, or the numbers of the columns; write its 0 as 0.0, or put "
              "'# ' before it");
  }
  for (const SampleLine& row : rows.first(style.has_labels ? rows.size() : 0)) {
    const auto label = trimmed(row.text.substr(0, end_of_label(row.text, style.separator)), " ");
    if (!is_number(label) || trimmed(label, kNumerals).empty()) continue;
    return at(row.start, fmt::format("{} could be a label or a value, since its column has no "
                                     "name; name the column or remove it",
                                     printable(label)));
  }
  // Blank lines may follow a comment, an opening bracket, or MATLAB's "x =".
  const auto above = static_cast<std::size_t>(style.bytes_above);
  const std::string_view gap = sample.substr(above, rows.front().start - above);
  const bool may_be_cell = titles.empty() ? above == 0 : !style.header.ends_with('=');
  if (style.blanks_are_cells && may_be_cell && !gap.empty() &&
      gap.find_first_of("#%[") == std::string_view::npos) {
    return at(above, std::string(kBlankLine));
  }
  return std::nullopt;
}

}  // namespace

TableStyle style_of(std::string_view sample, std::optional<std::int64_t> length) {
  std::size_t above = leading_comment_bytes(sample);
  const std::vector<SampleLine> lines = lines_with_cells(sample, above);
  TableStyle style;
  std::size_t titles = 0;
  for (; titles < lines.size() && !style.has_labels; ++titles) {
    const SampleLine& line = lines[titles];
    const std::string_view next = titles + 1 < lines.size() ? lines[titles + 1].indented : "";
    const auto separator = separator_after_labels(line.indented, next);
    if (!separator && !is_title(line.text)) break;
    style.has_labels = separator.has_value();
    style.separator = separator.value_or(' ');
    style.header = separator ? line.indented : line.text;
    above = sample.find('\n', lines[titles].start) + 1;
  }
  if (titles == lines.size() || titles > kMostTitles) return {};  // the first will be blamed
  const auto rows = std::span(lines).subspan(titles);
  if (!style.has_labels) style.separator = separator_of(rows, style, length);
  if (style.separator != ' ' && separators_in(style.header, style.separator) ==
                                    std::ranges::count(rows.front().text, style.separator)) {
    const std::size_t end = style.header.find_last_not_of(",; \t") + 1;
    style.named_cells = 1 + separators_in(style.header.substr(0, end), style.separator);
  }
  style.has_marks =
      std::ranges::any_of(
          lines, [](const SampleLine& line) { return std::ranges::any_of(line.text, is_mark); }) ||
      trimmed(sample, " \t\r\n").starts_with('[');
  const std::string_view cells = trimmed(rows.front().text, kBetweenCells);
  style.is_one_row = rows.size() == 1 && cells.find_first_of(std::string{
                                             ' ', '\t', style.separator}) != std::string_view::npos;
  // What lies between the header and the numbers is left for the reader, since it may be a cell.
  if (style.is_one_row) above = rows.front().start;
  style.lines_above = std::ranges::count(sample.substr(0, above), '\n');
  style.bytes_above = static_cast<std::int64_t>(above);
  style.blanks_are_cells =
      !length && !style.is_one_row && (style.separator != ' ' || words_of(cells).size() == 1);
  style.objection = objection_to(style, sample, std::span(lines).first(titles), rows);
  return style;
}

}  // namespace treadle::detail
