#include "io/text/skipped_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/text/words.hpp"

namespace treadle::detail {
namespace {

constexpr std::string_view kAroundCells = " \t\r\",;]";

bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

/// What `cell`, the first word of `line`, looks like. It is empty for a comment.
std::string_view kind_of_cell(std::string_view line, std::string_view cell, CommentPlace place) {
  // Errors end in ! or ? in every language, but for these. The last two are Russian and Greek.
  constexpr std::array kOtherErrors{"#N/A", "#n/a", "#Error", "#Deleted", "#Н/Д", "#Δ/Υ"};
  constexpr std::string_view kError = "a spreadsheet's error";
  const auto starts_word = [](char before, char c) {
    return kAroundCells.find(before) != std::string_view::npos &&
           (is_upper(c) || is_lower(c) || static_cast<unsigned char>(c) > 0x7F);
  };
  const bool is_capitals =
      cell.size() > 1 && is_upper(cell[1]) && std::ranges::none_of(cell, is_lower);
  if (cell[0] == '#' && is_capitals && place == CommentPlace::own_line) return kError;
  if (std::ranges::adjacent_find(line, starts_word) != line.end()) return "";  // prose follows
  if (cell[0] == '%') {
    const bool is_unit =
        line.starts_with("%;") || (place == CommentPlace::after_number && line.ends_with('%'));
    const bool is_percentage =
        cell == "%" ? is_unit : trimmed(cell.substr(1), "0123456789.").empty();
    return is_percentage && place != CommentPlace::among_keys ? "a percentage" : "";
  }
  // "# 5" switches a row of numbers off.
  if (trimmed(cell, "#").empty())
    return line.starts_with("# ") ? "" : "a column that was too narrow";
  const bool is_marked =
      cell.size() > 2 && !is_lower(cell[1]) && (cell.back() == '!' || cell.back() == '?');
  return is_marked || std::ranges::count(kOtherErrors, cell) > 0 ? kError : "";
}

}  // namespace

std::optional<std::string> objection_to_comment(std::string_view text, CommentPlace place) {
  if (!text.starts_with('#') && !text.starts_with('%')) return std::nullopt;
  const std::string_view line = trimmed(text.substr(0, text.find('\n')));
  const std::string_view cell = line.substr(0, line.find_first_of(kAroundCells));
  const std::string_view kind = kind_of_cell(line, cell, place);
  if (kind.empty()) return std::nullopt;
  return fmt::format("'{}' is not a {}, and looks like {}; a comment starts with '# ' and a word",
                     printable(cell), place == CommentPlace::among_keys ? "key" : "number", kind);
}

std::string_view without_comment(std::string_view line) {
  std::size_t at = line.find_first_of("#%");
  while (at > 0 && at < line.size() && !is_blank(line[at - 1]))
    at = line.find_first_of("#%", at + 1);
  if (at == std::string_view::npos) return line;
  return objection_to_comment(line.substr(at), CommentPlace::own_line) ? line : line.substr(0, at);
}

std::size_t leading_comment_bytes(std::string_view text) {
  std::size_t bytes = 0;
  bool follows_text = false;
  std::string_view frame;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) < text.size();
       start = end + 1) {
    const std::string_view line = trimmed(text.substr(start, end - start));
    if (line.empty()) continue;
    const bool is_text = line.starts_with('#') && without_comment(line).empty();
    if (!is_text && !trimmed(line, "#").empty()) break;
    // Below the text, a run of # may be the first value, unless a like one has opened a frame.
    if (is_text || (follows_text && (line == "#" || line == frame))) bytes = end + 1;
    if (!is_text && line != "#") frame = line;
    follows_text = is_text;
  }
  return bytes;
}

}  // namespace treadle::detail
