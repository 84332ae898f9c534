#include "io/text/row_scanner.hpp"

namespace treadle::detail {
namespace {

constexpr std::string_view kEmptyCell = "a cell is empty; write 0 where that is meant";
constexpr std::string_view kSeveralRows =
    "the line seems to hold several rows; give each its own line, or use one kind of separator";

}  // namespace

RowScanner::Part RowScanner::take(char c) {
  if (last_ == Part::comment) return last_;
  Part part = Part::filling;
  if (is_mark(c)) {
    take_mark(c);
  } else if (c == style_->separator && c != ' ' && !is_quoted_) {
    if (c != '\t' || numbers_ > 0 || style_->has_labels) ++cell_;  // tabs also indent
  } else if (c == ' ' || c == '\t' || c == '\r') {
    part = Part::filling;
  } else if ((c == '%' || c == '#') && last_ != Part::number && !is_quoted_ &&
             !(in_label() && has_label_)) {
    part = Part::comment;
  } else if (in_label()) {
    has_label_ = true;
  } else {
    part = Part::number;
    if (last_ != Part::number) start_number();
  }
  last_ = part;
  return part;
}

void RowScanner::take_mark(char c) {
  if (c == '"') {
    has_quotes_ = true;
    is_quoted_ = !is_quoted_;
  } else if (!is_quoted_ && !in_label()) {
    if (c == ']' && !is_after_bracket_) ++brackets_closed_;
    is_after_bracket_ = c == ']';
  }
}

void RowScanner::start_number() {
  if (numbers_ == 0) first_cell_ = cell_;
  const std::int64_t first_due = style_->has_labels ? 1 : 0;
  const bool fills_several_cells = cell_ > first_cell_ && style_->separator != '\t';
  if (is_after_bracket_) {
    objection_ = "a number follows a ']'; leave out indices such as R's [1]";
  } else if (cell_ > (numbers_ == 0 ? first_due : last_cell_ + 1)) {
    objection_ = kEmptyCell;
  } else if ((brackets_closed_ > 0 && brackets_closed_ != numbers_) ||
             (fills_several_cells && cell_ - first_cell_ != numbers_)) {
    objection_ = kSeveralRows;
  }
  last_cell_ = cell_;
  ++numbers_;
}

void RowScanner::end_line() {
  if (last_ == Part::comment) return;  // it may be a cell, which the reader names
  // CSV writers spell a lone empty cell "", so that it is not taken for a blank line.
  const bool lacks_number = numbers_ == 0 && (has_label_ || (has_quotes_ && cell_ == 0));
  const bool lacks_last =
      numbers_ > 0 && cell_ > last_cell_ && last_cell_ + 1 < style_->named_cells;
  if (lacks_number || lacks_last) objection_ = kEmptyCell;
}

}  // namespace treadle::detail
