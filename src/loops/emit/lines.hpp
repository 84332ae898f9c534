#pragma once

#include <string>
#include <vector>

namespace treadle::loops {

/// Code without its indentation. A directive stays in the first column, unless it is a pragma.
using Lines = std::vector<std::string>;

inline Lines& operator+=(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
  return lines;
}

/// `head` and then the indented body, in braces.
Lines braced(const std::string& head, const Lines& body);
/// The same, without the braces where one plain statement or loop follows.
Lines governed(const std::string& head, const Lines& body);
/// In a block of its own, which `goto label` leaves.
Lines with_label(const std::string& label, const Lines& body);
Lines with_else(Lines first, const Lines& otherwise);

/// Splits text from the source, and takes `indentation` off its later lines.
Lines lines_of(std::string_view text, std::string_view indentation);
/// For the first line, the indentation is taken to be there already.
std::string joined(const Lines& lines, std::string_view indentation, std::string_view ending);

}  // namespace treadle::loops
