#include "io/text/table_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

namespace treadle::detail {

TableText::TableText(Stream& in, const Reading& reading)
    : in_(in),
      line_end_(line_end_of(in)),
      style_(skip_titles(reading)),
      line_(style_.lines_above + 1),
      lines_(plain_text(), reading.team.size(), style_.lines_above) {}

TableStyle TableText::skip_titles(const Reading& reading) {
  std::string sample(kByteOrderMark.size(), '\0');
  if (in_.head().starts_with(kByteOrderMark)) in_.read(sample);
  sample = in_.head(1 << 20);
  std::ranges::replace(sample, line_end_, '\n');
  TableStyle style = style_of(sample, reading.options.length);
  if (style.objection) in_.fail(style.objection->line, style.objection->cause);
  if (!style.header.empty()) {
    reading.warn(in_,
                 fmt::format("'{}' is taken for a header, and the numbers to start on line {}",
                             printable(std::exchange(style.header, {})), style.lines_above + 1));
  }
  in_.read(std::span(sample).first(style.bytes_above));
  // Where vectors of length 1 are wanted, a row is several of them.
  if (reading.options.several_columns && reading.options.length == 1) style.is_one_row = false;
  return style;
}

Stream& TableText::plain_text() {
  if (style_.separator == ' ' && !style_.has_marks && !style_.is_one_row && line_end_ == '\n')
    return in_;
  Stream& text = rewritten_.emplace(in_.name(), in_.size(), [this](std::span<char> into) {
    const std::int64_t got = in_.read(into);
    for (char& c : into.first(got)) c = plain(c);
    if (got == 0) end_line();  // the last may lack its end
    return got;
  });
  if (style_.is_one_row) text.count_lines_as_values_of(line_);
  return text;
}

char TableText::end_word() {
  return std::exchange(in_word_, false) && style_.is_one_row ? '\n' : ' ';
}

char TableText::end_line() {
  row_.end_line();
  if (const auto cause = row_.objection()) in_.fail(line_, *cause);
  row_ = RowScanner(style_);
  ++line_;
  const char blank = end_word();
  return style_.is_one_row ? blank : '\n';
}

char TableText::plain(char c) {
  using enum RowScanner::Part;
  if (c == line_end_) return end_line();
  const RowScanner::Part part = row_.take(c);
  if (part == filling) return end_word();
  if (part == number && style_.is_one_row && line_ > style_.lines_above + 1) {
    in_.fail(style_.lines_above + 1,
             "the line is longer than 1 MiB, which only a single row may be");
  }
  in_word_ = true;
  return c;
}

}  // namespace treadle::detail
