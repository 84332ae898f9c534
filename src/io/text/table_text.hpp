#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "io/reading.hpp"
#include "io/text/entries.hpp"
#include "io/text/lines.hpp"
#include "io/text/table_layout.hpp"

namespace treadle::detail {

/// The rows of a text table, as lines that have only blanks between their numbers. A single row
/// becomes a line for each number, so it may have any length. Messages count the file's own lines.
class TableText {
 public:
  TableText(Stream& in, TableUse use, const Reading& reading);
  TableText(const TableText&) = delete;
  TableText& operator=(const TableText&) = delete;
  ~TableText() = default;

  Lines& lines() { return lines_; }
  const TableLayout& layout() const { return layout_; }
  /// The words of the first line that has any.
  const std::vector<std::string>& first_row() const { return first_rows_[0]; }
  /// And of the next, if it came in the same batch.
  const std::vector<std::string>& second_row() const { return first_rows_[1]; }

  Expected expecting(std::string_view shape) const {
    return {.shape = shape, .from_spreadsheet = true, .blanks_are_cells = layout_.blanks_are_cells};
  }

 private:
  TableLayout layout_;
  std::optional<Stream> cleaned_;  // unless the text is plain already
  Lines lines_;
  std::array<std::vector<std::string>, 2> first_rows_;
};

}  // namespace treadle::detail
