// Spreadsheets write cells that start as comments do: ####, #N/A, %50. Skipping one would move
// every later value up a row, so they are refused.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace treadle::detail {

enum class CommentPlace : std::uint8_t { own_line, after_number, among_keys };

/// The cause for a refusal, if `text` starts as a comment does, but is rather a cell.
std::optional<std::string> objection_to_comment(std::string_view text, CommentPlace place);

/// Of the comments at the top of a file, among which lines of # alone may frame the text.
std::size_t leading_comment_bytes(std::string_view text);

}  // namespace treadle::detail
