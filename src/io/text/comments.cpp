#include "io/text/comments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace treadle::detail {
namespace {

constexpr std::string_view kAroundCells = " \t\r\n\"[],;";
constexpr std::size_t kJudgedBytes = 256;  // of a comment

bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

bool is_comment_mark(char c) {
  return c == '#' || c == '%';
}

bool is_hashes(std::string_view word) {
  return word.find_first_not_of('#') == std::string_view::npos;
}

bool is_numeric(std::string_view word) {
  return word.find_first_of("0123456789") != std::string_view::npos &&
         word.find_first_not_of("0123456789+-.eE%") == std::string_view::npos;
}

/// Consumes it. It is empty if there is none.
std::string_view next_cell(std::string_view& text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kAroundCells)));
  const std::string_view cell = text.substr(0, text.find_first_of(kAroundCells));
  text.remove_prefix(cell.size());
  return cell;
}

/// A comment, seen as the cells that it might be.
struct CommentCells {
  explicit CommentCells(std::string_view comment) : first(next_cell(comment)) {
    is_separated = comment.starts_with(',') || comment.starts_with(';');
    for (auto cell = next_cell(comment); !cell.empty(); cell = next_cell(comment)) {
      has_more = true;
      has_more_percent = has_more_percent || cell == "%";
      has_prose = has_prose ||
                  !(cell == "%" || is_numeric(cell) || is_hashes(cell) || is_error_cell(cell));
    }
  }

  /// Wherever it stands.
  bool is_cell() const {
    if (has_prose) return false;
    if (is_hashes(first)) return has_more && (first.size() > 1 || is_separated);
    return is_error_cell(first) || (first.starts_with('%') && is_numeric(first));
  }

  bool is_cell_after_number() const {
    if (has_prose) return false;
    if (first == "%") return !has_more || has_more_percent;
    return is_cell() || (is_hashes(first) && !has_more);
  }

  /// Errors that have no known form are still in capitals.
  bool is_in_capitals() const {
    return first.size() > 1 && first[0] == '#' && is_upper(first[1]) &&
           std::ranges::none_of(first, is_lower);
  }

  std::string_view first;
  bool is_separated = false;
  bool has_more = false;
  bool has_more_percent = false;
  bool has_prose = false;
};

}  // namespace

bool is_error_cell(std::string_view word) {
  // Those that end in neither ! nor ?. The last two are Russian and Greek.
  constexpr std::array<std::string_view, 14> kUnmarked{
      "#N/A", "#n/a",   "#N/B",     "#N/D",          "#I/T",     "#NV",
      "#YOK", "#Error", "#Deleted", "#GETTING_DATA", "#HIÁNYZIK", "#NENÍ_K_DISPOZICI",
      "#Н/Д", "#Δ/Υ"};
  if (word.size() < 3 || word[0] != '#') return false;
  return ((word.ends_with('!') || word.ends_with('?')) && !is_lower(word[1])) ||
         std::ranges::count(kUnmarked, word) > 0;
}

void CommentBlock::add(std::int64_t line, std::string_view comment) {
  const CommentCells cells(comment);
  if (cells.is_cell() || cells.is_in_capitals()) refuse(line, cells.first);
  if (cells.has_more || !is_hashes(cells.first)) {
    state_.has_text = true;
  } else if (cells.first.size() == 1) {
    if (state_.bare_line == 0) state_.bare_line = line;
  } else {
    if (state_.rules > 0 && state_.rule_line + 1 == line) refuse(state_.rule_line, state_.rule);
    state_.rule_line = line;
    state_.rule = cells.first;
    ++state_.rules;
  }
}

void CommentBlock::close() {
  if (state_.rules == 1 || (state_.rules > 1 && !state_.has_text))
    refuse(state_.rule_line, state_.rule);
  if (state_.bare_line > 0 && !state_.has_text) refuse(state_.bare_line, "#");
  state_ = {};
}

void CommentBlock::refuse(std::int64_t line, std::string_view cell) const {
  std::string_view kind = "a spreadsheet's error";
  if (is_hashes(cell)) kind = "a spreadsheet's column that was too narrow";
  if (cell.starts_with('%')) kind = "a percentage, which must be saved as a plain number";
  in_.fail(line, fmt::format("'{}' is not {}, and looks like {}; if it is a comment, put '# ' "
                             "before it",
                             printable(cell), wanted_, kind));
}

void CommentCheck::skip(std::string_view titles) {
  line_ += std::ranges::count(titles, line_end_);
}

void CommentCheck::take(std::string_view text) {
  // Most text has no mark, which these two searches show fastest.
  if (comment_.empty() && text.find('#') == std::string_view::npos &&
      text.find('%') == std::string_view::npos) {
    return take_cells(text);
  }
  while (!text.empty()) {
    if (comment_.empty()) {
      const std::size_t mark = std::ranges::find_if(text, is_comment_mark) - text.begin();
      take_cells(text.substr(0, mark));
      if (mark == text.size()) return;
      if (!in_word_) comment_ = text[mark];
      text.remove_prefix(mark + 1);
    } else {
      const std::size_t end = text.find(line_end_);
      comment_ += text.substr(0, std::min(end, kJudgedBytes - comment_.size()));
      if (end == std::string_view::npos) return;
      end_comment();
      text.remove_prefix(end + 1);
    }
  }
}

void CommentCheck::finish() {
  if (!comment_.empty()) end_comment();
  block_.close();
}

void CommentCheck::take_cells(std::string_view text) {
  if (text.empty()) return;
  const std::int64_t lines = std::ranges::count(text, line_end_);
  const std::string_view last_line = text.substr(text.rfind(line_end_) + 1);
  line_ += lines;
  follows_cells_ = (follows_cells_ && lines == 0) ||
                   last_line.find_first_not_of(kAroundCells) != std::string_view::npos;
  in_word_ = kAroundCells.find(text.back()) == std::string_view::npos;
  if (lines > 0 || follows_cells_) block_.close();
}

void CommentCheck::end_comment() {
  if (!follows_cells_) {
    block_.add(line_, comment_);
  } else if (const CommentCells cells(comment_); cells.is_cell_after_number()) {
    block_.refuse(line_, cells.first);
  }
  comment_.clear();
  follows_cells_ = false;
  ++line_;
}

}  // namespace treadle::detail
