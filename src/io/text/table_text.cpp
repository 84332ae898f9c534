#include "io/text/table_text.hpp"

#include <algorithm>
#include <utility>

#include "io/text/skipped_lines.hpp"
#include "io/text/words.hpp"

namespace treadle::detail {
namespace {

/// Turns separators, quotes, brackets and labels into blanks, a character at a time. It refuses a
/// line where that would hide an empty cell or the start of another row.
class RowCleaner {
 public:
  RowCleaner(Stream& in, TableLayout layout) : in_(&in), layout_(std::move(layout)) {}

  std::int64_t operator()(std::span<char> into) {
    const std::int64_t count = in_->read(into);
    char* const end = into.data() + count;
    for (char* at = into.data(); at != end; ++at) {
      if (row_.in_word) at = std::find_if_not(at, end, kIsInNumeral);  // most of the text
      if (at == end) break;
      *at = *at == layout_.line_end ? end_line() : cleaned(*at);
    }
    if (count == 0) end_line();  // the last may lack its end
    return count;
  }

 private:
  static constexpr auto kIsInNumeral = [](char c) { return c >= '-' && c <= '9'; };

  /// What stands before a value.
  struct Gap {
    std::int64_t separators = 0;
    char bracket = ' ';  // the last
    bool operator==(const Gap&) const = default;
  };

  struct Row {
    std::int64_t values = 0;
    Gap gap;
    Gap first_gap;  // between two values
    bool has_label = false;
    bool has_quotes = false;
    bool in_quotes = false;
    bool in_word = false;
    bool in_comment = false;
  };

  char cleaned(char c) {
    if (row_.in_comment) return c;
    const bool in_label = layout_.has_labels && row_.values == 0 && row_.gap.separators == 0;
    if (c == '"') {
      row_.has_quotes = true;
      row_.in_quotes = !row_.in_quotes;
    } else if (c == '[' || c == ']') {
      if (!row_.in_quotes && !in_label) row_.gap.bracket = c;
    } else if (c == layout_.separator && c != ' ' && !row_.in_quotes) {
      ++row_.gap.separators;
    } else if (is_blank(c)) {
      return end_word();
    } else if (row_.in_word) {
      return c;
    } else if (in_label && (row_.has_label || row_.in_quotes || !starts_comment(c))) {
      row_.has_label = true;
    } else {
      row_.in_word = true;
      // An edge's attributes are passed on as they are, like a comment.
      row_.in_comment = (starts_comment(c) || c == '{') && !row_.in_quotes;
      if (!row_.in_comment) start_value();
      return c;
    }
    return end_word();
  }

  void start_value() {
    Gap gap = std::exchange(row_.gap, {});
    const bool follows_cell = row_.values > 0 || layout_.has_labels;
    const bool has_tabs = layout_.separator == '\t';  // which also indent, and mix with blanks
    if (gap.bracket == ']') fail("a number follows a ']'; leave out indices such as R's [1]");
    if (follows_cell ? gap.separators > 1 : gap.separators > 0 && !has_tabs) fail(kEmptyCell);
    if (has_tabs) gap.separators = 0;
    if (row_.values == 1) row_.first_gap = gap;
    if (row_.values++ > 1 && gap != row_.first_gap) {
      fail(
          "the line seems to hold several rows; give each its own line, or use one kind of "
          "separator");
    }
    if (layout_.is_one_row && line_ > layout_.first_line) {
      in_->fail(layout_.first_line,
                "the line is longer than 1 MiB, which only a single row may be");
    }
  }

  char end_word() { return std::exchange(row_.in_word, false) && layout_.is_one_row ? '\n' : ' '; }

  char end_line() {
    // CSV writers spell a lone empty cell "". A comment may be a cell, which the reader names.
    const bool has_cell = row_.has_label || (row_.has_quotes && row_.gap.separators == 0);
    if (has_cell && row_.values == 0 && !row_.in_comment) fail(kEmptyCell);
    const char end = layout_.is_one_row ? end_word() : '\n';
    row_ = {};
    ++line_;
    return end;
  }

  [[noreturn]] void fail(std::string_view cause) const { in_->fail(line_, cause); }

  Stream* in_;
  TableLayout layout_;
  std::int64_t line_ = layout_.first_line;
  Row row_;
};

std::optional<Stream> cleaned_text(Stream& in, const TableLayout& layout) {
  if (layout.separator == ' ' && layout.line_end == '\n' && !layout.has_marks && !layout.is_one_row)
    return std::nullopt;
  Stream text(in.name(), in.size(), RowCleaner(in, layout));
  if (layout.is_one_row) text.count_lines_as_values_of(layout.first_line);
  return text;
}

std::array<std::vector<std::string>, 2> first_rows(std::string_view text) {
  Words words(text);
  std::array<std::vector<std::string>, 2> rows;
  for (std::vector<std::string>& row : rows) {
    while (!words.at_text_end() && words.at_line_end()) words.skip_line();
    while (!words.at_text_end() && !words.at_line_end()) row.emplace_back(words.word("value"));
  }
  return rows;
}

}  // namespace

TableText::TableText(Stream& in, TableUse use, const Reading& reading)
    : layout_(skip_to_first_row(in, use, reading)),
      cleaned_(cleaned_text(in, layout_)),
      lines_(cleaned_ ? *cleaned_ : in, reading.team.size(), layout_.first_line - 1),
      first_rows_(first_rows(lines_.batch())) {}

}  // namespace treadle::detail
