#include "io/text/comments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/bytes/stream.hpp"

namespace treadle::detail {
namespace {

constexpr std::string_view kAroundCells = " \t\r\",;]";

bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

/// Whether a word after the first starts with a letter, or with anything beyond ASCII.
bool has_prose(std::string_view line) {
  const auto starts_word = [](char before, char c) {
    return kAroundCells.find(before) != std::string_view::npos &&
           (is_upper(c) || is_lower(c) || static_cast<unsigned char>(c) > 0x7F);
  };
  return std::ranges::adjacent_find(line, starts_word) != line.end();
}

/// Such as #N/A or #DIV/0!, in any language. No colour or serial number is one.
bool is_error_cell(std::string_view word) {
  // Of those that end in neither ! nor ?. The last two are Russian and Greek.
  constexpr std::array<std::string_view, 6> kUnmarked{"#N/A",     "#n/a", "#Error",
                                                      "#Deleted", "#Н/Д", "#Δ/Υ"};
  const bool is_marked = word.ends_with('!') || word.ends_with('?');
  return word.size() > 2 && word[0] == '#' &&
         ((is_marked && !is_lower(word[1])) || std::ranges::count(kUnmarked, word) > 0);
}

/// Empty for a comment.
std::string_view kind_of_cell(std::string_view line, std::string_view cell, CommentPlace place) {
  constexpr std::string_view kError = "a spreadsheet's error";
  if (cell.size() > 1 && cell[0] == '#' && is_upper(cell[1]) &&
      std::ranges::none_of(cell, is_lower) && place == CommentPlace::own_line) {
    return kError;
  }
  if (has_prose(line)) return "";
  if (is_error_cell(cell)) return kError;
  // A mark and a blank may switch a row of numbers off.
  const bool is_switch = line.substr(1).starts_with(' ');
  if (cell.find_first_not_of('#') == std::string_view::npos)
    return is_switch ? "" : "a column that was too narrow";
  const bool is_percentage =
      cell == "%"
          ? line.starts_with("%;") || (place == CommentPlace::after_number && line.ends_with('%'))
          : cell[0] == '%' && cell.find_first_not_of("0123456789.", 1) == std::string_view::npos;
  return is_percentage && place != CommentPlace::among_keys ? "a percentage" : "";
}

std::string_view first_line(std::string_view text) {
  text = text.substr(0, text.find('\n'));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

}  // namespace

std::optional<std::string> objection_to_comment(std::string_view text, CommentPlace place) {
  if (!text.starts_with('#') && !text.starts_with('%')) return std::nullopt;
  const std::string_view line = first_line(text);
  const std::string_view cell = line.substr(0, line.find_first_of(kAroundCells));
  const std::string_view kind = kind_of_cell(line, cell, place);
  if (kind.empty()) return std::nullopt;
  return fmt::format("'{}' is not a {}, and looks like {}; a comment starts with '# ' and a word",
                     printable(cell), place == CommentPlace::among_keys ? "key" : "number", kind);
}

std::size_t leading_comment_bytes(std::string_view text) {
  std::size_t bytes = 0;
  bool follows_text = false;
  std::string_view rule;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = text.find('\n', start)) != std::string_view::npos;
       start = end + 1) {
    const std::string_view line = first_line(text.substr(start));
    if (line.empty()) continue;
    if (!line.starts_with('#')) break;
    // Below the text, a run of # may be the first value, unless another has opened a frame.
    const bool closes = follows_text && (line == "#" || line == rule);
    follows_text = !objection_to_comment(line, CommentPlace::own_line);
    if (!follows_text && line.find_first_not_of('#') != std::string_view::npos) break;
    if (!follows_text && line != "#") rule = line;
    if (follows_text || closes) bytes = end + 1;
  }
  return bytes;
}

}  // namespace treadle::detail
