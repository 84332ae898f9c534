// A spreadsheet saves an empty cell of a column as a blank line. Skipping that would move every
// later value up a row.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/bytes/stream.hpp"

namespace treadle::detail {

inline constexpr std::string_view kBlankLine =
    "the line is blank, which is how a spreadsheet saves an empty cell; fill it in or remove it";

/// Is told of each line, and refuses a blank one before a value. Blank lines beside a comment are
/// not a spreadsheet's.
class EmptyCells {
 public:
  void blank(std::int64_t line) {
    if (first_blank_ == 0) first_blank_ = line;
  }

  void comment() { has_comment_ = true; }

  void value(const Stream& in) {
    if (first_blank_ != 0 && !has_comment_) in.fail(first_blank_, kBlankLine);
    *this = {};
  }

 private:
  std::int64_t first_blank_ = 0;  // since the last value
  bool has_comment_ = false;
};

}  // namespace treadle::detail
