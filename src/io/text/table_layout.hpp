// Numbers in plain text, as people and spreadsheets save them, are read by five rules. The section
// "Text vectors" of docs/files.md has examples.
//
// 1. Titles. Leading lines that start with a word are skipped, and the last of them is the header.
// 2. Labels. Under a header whose first cell is empty, the first column is skipped.
// 3. Separator. The first row decides: semicolons, or else commas if they cannot be part of the
//    numbers, or else tabs and blanks.
// 4. Rows. A line is one row, whose values are all parted alike (table_text.hpp).
// 5. Nothing that may be a value, or the place of a missing one, is skipped (skipped_lines.hpp).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/reading.hpp"

namespace treadle::detail {

/// A matrix has several columns, and `indices` start each line of coordinates or edges.
enum class TableUse : std::uint8_t { vectors, matrix, indices };

/// Under these names a table is a whole matrix in coordinates, whatever its use was to be.
inline constexpr std::string_view kOwnRowName = "row_from_1";
inline constexpr std::string_view kOwnColumnName = "col_from_1";

struct TableLayout {
  std::int64_t first_line = 1;  ///< of the numbers
  char line_end = '\n';
  char separator = ' ';  ///< or ',', ';' or a tab
  bool has_labels = false;
  bool has_names = false;          ///< the header has one for each column
  bool has_marks = false;          ///< quotes or brackets
  bool is_one_row = false;         ///< of several numbers
  bool blanks_are_cells = false;   ///< so a blank line before a value is refused
  std::vector<std::string> names;  ///< the header's cells, in lower case

  bool has_own_header() const {
    return names.size() > 1 && names[0] == kOwnRowName && names[1] == kOwnColumnName;
  }
};

/// Applies rules 1 to 3 to the start of `in`, and consumes what lies above the numbers.
TableLayout skip_to_first_row(Stream& in, TableUse use, const Reading& reading);

}  // namespace treadle::detail
