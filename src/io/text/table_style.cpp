#include "io/text/table_style.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "io/bytes/stream.hpp"
#include "io/text/comments.hpp"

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
    const std::string_view text =
        trimmed(without_comment(sample.substr(start, end - start)), " \t\r");
    if (!trimmed(text, kBetweenCells).empty()) {
      lines.push_back({text, start});
    }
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
  constexpr std::array kValues{"nan", "inf",  "infinity", "infj",   "nanj",  "na",
                               "n/a", "null", "none",     "true",   "false", "?",
                               "",    "<na>", "n.a.",     "missing"};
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

/// As pandas and R write it: an empty cell and then names, or else 0, 1, 2...
bool heads_labels(std::string_view header, std::string_view next) {
  header = trimmed(header, "\"");
  const std::size_t label_end =
      next.find_first_of(",;", next.starts_with('"') ? next.find('"', 1) : 0);
  if (header.find_first_of(",;") != 0 || label_end == 0 || label_end == std::string_view::npos) {
    return false;
  }
  const bool is_numbered =
      header.substr(1) == "0" || header.starts_with(",0,1") || header.starts_with(";0;1");
  return (is_numbered || is_title(header)) && !is_title(next.substr(label_end));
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
  return style.has_labels || has_header_alike || fills_vector || shows ? ',' : ' ';
}

}  // namespace

TableStyle style_of(std::string_view sample, std::optional<std::int64_t> length) {
  std::size_t above = leading_comment_bytes(sample);
  const std::vector<SampleLine> lines = lines_with_cells(sample, above);
  TableStyle style;
  std::size_t titles = 0;
  for (; titles < lines.size() && !style.has_labels; ++titles) {
    const std::string_view text = lines[titles].text;
    style.has_labels = titles + 1 < lines.size() && heads_labels(text, lines[titles + 1].text);
    if (!style.has_labels && !is_title(text)) break;
    style.header = text;
    above = sample.find('\n', lines[titles].start) + 1;
  }
  if (titles == lines.size() || titles > kMostTitles) return {};  // the first will be blamed
  const auto rows = std::span(lines).subspan(titles);
  style.separator = separator_of(rows, style, length);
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
  return style;
}

}  // namespace treadle::detail
