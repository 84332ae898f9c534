// Comments and blank lines are skipped, unless they may be a spreadsheet's cells: ####, #N/A, %50,
// or an empty one. Skipping a cell would move every later value up a row, so it is refused.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/bytes/stream.hpp"

namespace treadle::detail {

inline constexpr std::string_view kEmptyCell = "a cell is empty; write 0 where that is meant";
inline constexpr std::string_view kBlankLine =
    "the line is blank, which is how a spreadsheet saves an empty cell; fill it in or remove it";

enum class CommentPlace : std::uint8_t { own_line, after_number, among_keys };

/// The cause for a refusal, if `text` starts as a comment does, but is rather a cell.
std::optional<std::string> objection_to_comment(std::string_view text, CommentPlace place);

/// A cell that only looks like a comment stays.
std::string_view without_comment(std::string_view line);

/// The size of the comments at the top of a file, among which lines of # alone may frame the text.
std::size_t leading_comment_bytes(std::string_view text);

enum class LineKind : std::uint8_t { entry, blank, comment };

/// Refuses a blank line before an entry, unless a comment stands beside it.
class BlankLines {
 public:
  void note(LineKind kind, std::int64_t line, const Stream& in) {
    if (kind == LineKind::comment) has_comment_ = true;
    if (kind == LineKind::blank && first_blank_ == 0) first_blank_ = line;
    if (kind != LineKind::entry) return;
    if (first_blank_ != 0 && !has_comment_) in.fail(first_blank_, kBlankLine);
    *this = {};
  }

 private:
  std::int64_t first_blank_ = 0;  // since the last entry
  bool has_comment_ = false;
};

}  // namespace treadle::detail
