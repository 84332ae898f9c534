#pragma once

#include <optional>

#include "io/reading.hpp"
#include "io/text/entries.hpp"
#include "io/text/lines.hpp"
#include "io/text/row_scanner.hpp"
#include "io/text/table_style.hpp"

namespace treadle::detail {

/// Numbers as people save them, as lines that have only blanks between them. A single row becomes a
/// line for each number, so it may have any length. Messages still count the file's own lines.
class TableText {
 public:
  TableText(Stream& in, const Reading& reading);
  TableText(const TableText&) = delete;
  TableText& operator=(const TableText&) = delete;
  ~TableText() = default;

  Lines& lines() { return lines_; }
  const Lines& lines() const { return lines_; }
  const TableStyle& style() const { return style_; }

  Expected expecting(std::string_view shape) const {
    return {.shape = shape, .from_spreadsheet = true, .blanks_are_cells = style_.blanks_are_cells};
  }

 private:
  TableStyle skip_titles(const Reading& reading);
  Stream& plain_text();
  char plain(char c);
  char end_word();
  char end_line();

  Stream& in_;
  char line_end_;
  TableStyle style_;
  RowScanner row_{style_};
  bool in_word_ = false;
  std::int64_t line_;
  std::optional<Stream> rewritten_;
  Lines lines_;
};

}  // namespace treadle::detail
