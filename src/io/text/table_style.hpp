// How a person or a program has laid numbers out in plain text, as its first lines show.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace treadle::detail {

struct TableStyle {
  struct Objection {
    std::int64_t line;
    std::string cause;
  };

  std::int64_t lines_above = 0;  ///< the numbers: titles and comments
  std::int64_t bytes_above = 0;
  std::string_view header;  ///< the last of those that is no comment, if any
  char separator = ' ';     ///< or ',', ';' or a tab
  /// Of a row, up to the last that the header names, if that is known.
  std::int64_t named_cells = 0;
  bool has_labels = false;  ///< a first column with no name in the header, as pandas and R write it
  bool has_marks = false;   ///< quotes or brackets
  bool is_one_row = false;  ///< of several numbers
  /// A blank line may be an empty cell, and no length is known that would show one to be missing.
  bool blanks_are_cells = false;
  std::optional<Objection> objection;  ///< if the first lines can be read in two ways
};

/// `sample` is the start of the text, with '\n' as its line end. `length` is the one that a vector
/// must have, if that is known.
TableStyle style_of(std::string_view sample, std::optional<std::int64_t> length);

/// What stands around numbers and means nothing.
constexpr bool is_mark(char c) {
  return c == '"' || c == '[' || c == ']';
}

}  // namespace treadle::detail
