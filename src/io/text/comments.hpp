// Spreadsheets write cells that start as comments do: ####, #N/A, %50. Skipping one would move
// every later value up a row, so they are refused.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/bytes/stream.hpp"

namespace treadle::detail {

/// Such as #N/A or #DIV/0!, in any language. No colour or serial number is one.
bool is_error_cell(std::string_view word);

/// Comment lines that follow each other. A line of # alone is a comment only in a frame round text.
class CommentBlock {
 public:
  /// `wanted` is what the file's cells should be, such as "a number".
  CommentBlock(const Stream& in, std::string_view wanted) : in_(in), wanted_(wanted) {}

  /// `comment` runs from its mark to the end of the line.
  void add(std::int64_t line, std::string_view comment);
  /// Call at any other line, and at the end.
  void close();

  [[noreturn]] void refuse(std::int64_t line, std::string_view cell) const;

 private:
  struct State {
    std::int64_t bare_line = 0;  ///< the first that is a single #
    std::int64_t rule_line = 0;  ///< the last that is a run of them
    std::int64_t rules = 0;
    std::string rule;
    bool has_text = false;
  };

  const Stream& in_;
  std::string_view wanted_;
  State state_;
};

/// Finds the comments in a table of numbers, which it is given in pieces, and checks each.
class CommentCheck {
 public:
  CommentCheck(const Stream& in, char line_end) : block_(in, "a number"), line_end_(line_end) {}

  /// Passes over whole lines that hold no numbers.
  void skip(std::string_view titles);
  void take(std::string_view text);
  void finish();

 private:
  void take_cells(std::string_view text);
  void end_comment();

  CommentBlock block_;
  char line_end_;
  std::int64_t line_ = 1;
  std::string comment_;  // the start of the one that has not ended yet
  bool follows_cells_ = false;
  bool in_word_ = false;
};

}  // namespace treadle::detail
