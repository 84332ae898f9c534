#include "io/text/table_layout.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "io/text/lines.hpp"
#include "io/text/skipped_lines.hpp"
#include "io/text/words.hpp"

namespace treadle::detail {
namespace {

// docs/files.md states these three.
constexpr std::int64_t kSampledBytes = 1 << 20;
constexpr std::size_t kSampledRows = 1000;
constexpr std::size_t kMostTitles = 20;

constexpr std::string_view kPadding = " \t\r\"[]";
constexpr std::string_view kBetweenWords = " \t\r\"[],;";
constexpr std::string_view kEmptyCsvRow = "\"\"";  // of one cell

struct SampleLine {
  std::string_view text;  // without its comment
  std::int64_t number;
  std::size_t start;
};

/// The start of a file, parted where its numbers begin.
struct Sample {
  std::vector<SampleLine> titles;
  std::vector<SampleLine> rows;
  SampleLine header{"", 0, 0};       // the last title
  std::string_view gap;              // between the header and the first row
  std::optional<char> after_labels;  // the separator
};

std::vector<std::string_view> words_of(std::string_view line,
                                       std::string_view between = kBetweenWords) {
  std::vector<std::string_view> words;
  while (!(line = trimmed(line, between)).empty()) {
    words.push_back(line.substr(0, line.find_first_of(between)));
    line.remove_prefix(words.back().size());
  }
  return words;
}

bool is_number(std::string_view word) {
  double value = 0;
  const char* const end = std::to_address(word.end());
  return !word.empty() &&
         fast_float::from_chars(std::to_address(word.begin()), end, value).ptr == end;
}

std::vector<SampleLine> lines_with_cells(std::string_view sample, std::size_t start) {
  std::vector<SampleLine> lines;
  std::int64_t number = 1 + std::ranges::count(sample.substr(0, start), '\n');
  for (; start < sample.size() && lines.size() < kSampledRows; ++number) {
    const std::string_view line = sample.substr(start, sample.find('\n', start) - start);
    std::string_view text = trimmed(without_comment(line), " \r");
    // The commas and quotes among an edge's attributes say nothing of the table.
    const std::size_t brace = text.find('{');
    if (brace != std::string_view::npos && is_digit(text[0])) text = text.substr(0, brace + 1);
    if (!trimmed(text, kBetweenWords).empty() || text == kEmptyCsvRow)
      lines.push_back({text, number, start});
    start += line.size() + 1;
  }
  return lines;
}

// Rule 1: titles

/// Whether a letter comes before any digit, in a word that is not a value. A ruler counts too, and
/// so does a column named %.
bool is_title(std::string_view line) {
  constexpr std::array kValues{"nan",  "inf",   "infinity", "infj", "nanj",     "na",   "n/a",
                               "n.a",  "n.a.",  "n.d.",     "n/d",  "null",     "none", "nil",
                               "true", "false", "missing",  "tbd",  "undefined"};
  const auto is_alphanumeric = [](unsigned char c) {
    // In UTF-8, letters start with these bytes. Signs, currencies and wide digits do not.
    return is_digit(static_cast<char>(c)) || (c >= 'a' && c <= 'z') ||
           (c >= 0xC3 && c <= 0xED && c != 0xE2);
  };
  const std::string text = lower_case(trimmed(line, kBetweenWords));
  const std::string_view rest(std::ranges::find_if(text, is_alphanumeric), text.end());
  const auto holds = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  if (rest.empty()) return holds("---") || holds("===") || holds("%");
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t\",;[]()+->"));
  const bool is_error_cell = text.starts_with('#') || text.starts_with("err:");
  return !is_digit(word[0]) && !is_error_cell && std::ranges::count(kValues, word) == 0;
}

/// Such as O.5 or l0, with a letter for the digit that it looks like, or q1.5, with a stray one.
bool is_mistyped_number(std::string_view word) {
  const std::size_t letters = word.find('.') == std::string_view::npos ? 0 : 1;
  return word == "O" || is_number(trimmed(word.substr(letters), "OolI"));
}

/// Whether a title could as well be a row of `width` values, of which some are wrong.
bool could_be_row(std::string_view title, std::int64_t width) {
  const auto words = words_of(title);
  if (words.size() == 1) return width == 1 && is_mistyped_number(words[0]);
  const std::int64_t numbers = std::ranges::count_if(words, is_number);
  return 2 * numbers > std::ssize(words) ||
         (2 * numbers == std::ssize(words) && 2 * numbers == width);
}

/// 0, 1, 2..., as pandas heads columns that have no names.
bool numbers_the_columns(std::string_view line) {
  int k = 0;
  return std::ranges::all_of(words_of(line),
                             [&](auto word) { return word == std::to_string(k++); });
}

/// The separators between the names of a header, unlike the commas of u(x,t), "F,G" and 3,5 V.
std::int64_t separators_in(std::string_view header, char separator) {
  const auto has_digit_at = [&](std::size_t at) {
    return at < header.size() && is_digit(header[at]);
  };
  std::int64_t count = 0;
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t at = 0; at < header.size(); ++at) {
    const char c = header[at];
    if (c == '"') is_quoted = !is_quoted;
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    const bool is_decimal = c == ',' && has_digit_at(at - 1) && has_digit_at(at + 1);
    if (c == separator && depth <= 0 && !is_quoted && !is_decimal) ++count;
  }
  return count;
}

// Rule 2: labels

std::size_t label_size(std::string_view row, char separator) {
  return std::min(row.size(), row.find(separator, row.starts_with('"') ? row.find('"', 1) : 0));
}

/// The separator that `header` starts with, if the `next` line has a label before its numbers.
std::optional<char> separator_after_labels(std::string_view header, std::string_view next) {
  header = trimmed(header, "\"");
  if (header.find_first_of(",;\t") != 0) return std::nullopt;
  const char separator = header[0];
  const std::size_t label = label_size(next, separator);
  const bool is_indented =
      separator == '\t' && std::ranges::count(header, '\t') != std::ranges::count(next, '\t');
  if (label == 0 || label == next.size() || is_indented || is_title(next.substr(label)))
    return std::nullopt;
  return is_title(header) || numbers_the_columns(header) ? std::optional(separator) : std::nullopt;
}

/// It has no rows if the titles lead to no numbers.
Sample sample_of(std::string_view text) {
  Sample sample{.rows = lines_with_cells(text, leading_comment_bytes(text))};
  auto& rows = sample.rows;
  while (!rows.empty() && !sample.after_labels) {
    const auto filled =
        std::ranges::find_if(rows, [](auto line) { return line.text != kEmptyCsvRow; });
    if (filled != rows.end() && is_title(filled->text)) rows.erase(rows.begin(), filled);
    if (rows.size() > 1) sample.after_labels = separator_after_labels(rows[0].text, rows[1].text);
    if (!sample.after_labels && !is_title(rows[0].text)) break;
    sample.header = sample.titles.emplace_back(rows[0]);
    rows.erase(rows.begin());
  }
  if (rows.empty() || sample.titles.size() > kMostTitles) return {};
  const std::size_t header_end = sample.titles.empty() ? 0 : text.find('\n', sample.header.start);
  sample.gap = text.substr(header_end, rows[0].start - header_end);
  return sample;
}

// Rule 3: the separator

/// As 1,5 and 1,234,567.8 and 1.234,5 could be.
bool could_be_one_number(std::string_view word) {
  word = trimmed(word, "+-");
  std::string shape(word.substr(0, word.find_first_of("eE")));
  if (word.find(',', shape.size()) != std::string_view::npos) return false;
  std::ranges::replace_if(shape, is_digit, '0');
  const auto is_grouped = [&](std::string_view group, std::string_view point) {
    const std::size_t lead = std::min(shape.find_first_not_of('0'), shape.size());
    std::string_view rest = std::string_view(shape).substr(lead);
    while (lead > 0 && lead <= 3 && rest.starts_with(group)) rest.remove_prefix(group.size());
    return rest.empty() || (rest.starts_with(point) && trimmed(rest.substr(1), "0").empty());
  };
  return is_grouped(",000", ".0") || is_grouped(".000", ",0");
}

bool shows_that_commas_separate(std::string_view row) {
  return std::ranges::any_of(words_of(row, kPadding), [&](std::string_view word) {
    if (word.find(',') == std::string_view::npos) return false;
    word = word.substr(0, word.find_last_not_of(',') + 1);  // 7,5, may end in an empty cell
    return trimmed(row, "\t").starts_with('[') || word.find(',') == std::string_view::npos ||
           !could_be_one_number(word);
  });
}

/// People line numbers up with runs of tabs. Only beside single tabs is a run an empty cell.
bool has_single_tab(std::string_view row) {
  for (std::size_t at = 1; at + 1 < row.size(); ++at) {
    if (row[at] == '\t' && row[at - 1] != '\t' && row[at + 1] != '\t') return true;
  }
  return false;
}

char separator_of(const Sample& sample, TableUse use, std::optional<std::int64_t> length) {
  const std::string_view header = sample.header.text;
  const auto& rows = sample.rows;
  if (sample.after_labels) return *sample.after_labels;
  if (rows[0].text.find(';') != std::string_view::npos) return ';';
  const std::int64_t commas = std::ranges::count(rows[0].text, ',');
  if (commas == 0) return std::ranges::any_of(rows, has_single_tab, &SampleLine::text) ? '\t' : ' ';
  const bool fits_header =
      separators_in(header, ',') == commas && header.find(", ") == std::string_view::npos;
  const bool fits_length = rows.size() == 1 && commas + 1 == length;
  const bool fits_use = use != TableUse::vectors && words_of(rows[0].text, kPadding).size() == 1;
  const bool separates = fits_header || fits_length || fits_use ||
                         std::ranges::any_of(rows, shows_that_commas_separate, &SampleLine::text);
  return separates ? ',' : ' ';
}

std::vector<std::string> names_in(std::string_view header, char separator) {
  std::vector<std::string> names;
  for (const auto cell :
       words_of(header, separator == ' ' ? kPadding : std::string_view(&separator, 1))) {
    const std::string_view text = trimmed(cell, kPadding);
    if (!text.empty()) names.push_back(lower_case(text));
  }
  return names;
}

bool has_marks(std::string_view line) {
  return without_comment(line).find_first_of("\"[]") != std::string_view::npos;
}

// Rule 5: nothing that may be a value is skipped

void check_titles(const Sample& sample, const Stream& in) {
  const auto& rows = sample.rows;
  const std::int64_t width = std::ssize(words_of(rows[0].text));
  for (const SampleLine& title : sample.titles) {
    const bool heads_labels = sample.after_labels && title.number == sample.header.number;
    if (heads_labels || !could_be_row(title.text, width)) continue;
    in.fail(
        title.number,
        fmt::format("'{}' could be a header or mistyped numbers; correct it, or put '# ' before it",
                    printable(title.text)));
  }
  const bool is_above_reals = rows.size() > 1 && rows[1].text.find('.') != std::string_view::npos;
  if (sample.titles.empty() && is_above_reals && trimmed(rows[0].text).starts_with("0,1") &&
      numbers_the_columns(rows[0].text)) {
    in.fail(rows[0].number,
            "the line could be values, or the numbers of the columns; write its 0 as 0.0, or put "
            "'# ' before it");
  }
}

void check_labels(const Sample& sample, char separator, const Stream& in) {
  for (const SampleLine& row : sample.rows) {
    const auto label = trimmed(row.text.substr(0, label_size(row.text, separator)));
    if (!is_number(label) || std::ranges::all_of(label, is_digit)) continue;
    in.fail(row.number, fmt::format("{} could be a label or a value, since its column has no name; "
                                    "name the column or remove it",
                                    printable(label)));
  }
}

/// Whether the header names each value of the first row. Refuses a name above an empty cell.
bool check_names(const Sample& sample, char separator, const Stream& in) {
  const std::string_view header = sample.header.text;
  std::string_view row = sample.rows[0].text;
  if (sample.after_labels) row.remove_prefix(label_size(row, separator));
  if (separators_in(header, separator) != std::ranges::count(row, separator)) return false;
  const std::string_view named = header.substr(0, header.find_last_not_of(",; \t") + 1);
  const std::string_view filled = row.substr(0, row.find_last_not_of(kBetweenWords) + 1);
  const std::int64_t unfilled =
      separators_in(named, separator) - std::ranges::count(filled, separator);
  if (unfilled > 0) in.fail(sample.rows[0].number, kEmptyCell);
  return unfilled == 0;
}

/// Tabs beside a lone value pass for padding, unless the header has several names between as many.
void check_lone_value(const Sample& sample, const Stream& in) {
  const std::string_view header = sample.header.text;
  const SampleLine& row = sample.rows[0];
  if (separators_in(trimmed(header, " \t"), '\t') > 0 &&
      separators_in(header, '\t') == std::ranges::count(row.text, '\t')) {
    in.fail(row.number, kEmptyCell);
  }
}

/// Blank lines may follow a comment, an opening bracket, or MATLAB's "x =".
void check_gap(const Sample& sample, const Stream& in) {
  const std::int64_t line = sample.header.number + 1;
  if (line == sample.rows[0].number || sample.header.text.ends_with('=')) return;
  if (sample.gap.find_first_of("#%[") == std::string_view::npos) in.fail(line, kBlankLine);
}

}  // namespace

TableLayout skip_to_first_row(Stream& in, TableUse use, const Reading& reading) {
  TableLayout layout{.line_end = line_end_of(in)};
  std::string text(kByteOrderMark.size(), '\0');
  if (in.head().starts_with(kByteOrderMark)) in.read(text);
  text = in.head(kSampledBytes);
  std::ranges::replace(text, layout.line_end, '\n');
  const Sample sample = sample_of(text);
  if (sample.rows.empty()) return layout;  // the reader blames the first title, if there is one

  const SampleLine& first = sample.rows[0];
  const std::optional<std::int64_t> length = reading.options.length;
  layout.first_line = first.number;
  layout.separator = separator_of(sample, use, length);
  layout.names = names_in(sample.header.text, layout.separator);
  if (layout.has_own_header()) use = TableUse::indices;
  layout.has_labels = sample.after_labels.has_value();
  layout.has_marks = std::ranges::any_of(sample.rows, has_marks, &SampleLine::text) ||
                     std::ranges::any_of(words_of(sample.gap, "\n"), has_marks);
  const bool is_delimited = layout.separator != ' ';
  const bool is_wide = words_of(first.text, is_delimited ? kBetweenWords : kPadding).size() > 1;
  // Where vectors of length 1 are wanted, a row is several of them.
  const bool wants_rows =
      use != TableUse::vectors || (reading.options.several_columns && length == 1);
  layout.is_one_row = sample.rows.size() == 1 && is_wide && !wants_rows;
  // A missing value would show in a length that is needed. No spreadsheet parts cells by blanks.
  layout.blanks_are_cells =
      use != TableUse::indices && !length && !layout.is_one_row && (is_delimited || !is_wide);

  check_titles(sample, in);
  if (layout.has_labels) check_labels(sample, layout.separator, in);
  if (layout.blanks_are_cells) check_gap(sample, in);
  if (!is_delimited && !is_wide) check_lone_value(sample, in);
  layout.has_names = is_delimited && check_names(sample, layout.separator, in);
  if (!sample.titles.empty() && !layout.has_own_header()) {
    reading.warn(in, fmt::format("'{}' is taken for a header, and the numbers to start on line {}",
                                 printable(trimmed(sample.header.text)), first.number));
  }
  in.read(std::span(text).first(first.start));
  return layout;
}

}  // namespace treadle::detail
