#include "loops/emit/lines.hpp"

#include <algorithm>

namespace treadle::loops {
namespace {

constexpr std::string_view kIndent = "    ";

/// Blanks after a backslash would become part of the token or the literal that it splits.
Lines indented(Lines lines) {
  for (std::size_t k = 0; k < lines.size(); ++k) {
    if (k == 0 || !lines[k - 1].ends_with('\\')) lines[k].insert(0, kIndent);
  }
  return lines;
}

bool is_inner(const std::string& line) {
  return line.starts_with(kIndent);
}

/// Whether the first line opens a brace that the last one closes.
bool is_one_group(const Lines& body) {
  return body.size() > 1 && body[0].ends_with('{') && body.back() == "}" &&
         std::all_of(body.begin() + 1, body.end() - 1, is_inner);
}

/// An `if` always gets braces around it, so that no `else` can be misread.
bool is_one_statement(const Lines& body) {
  if (body.size() == 1)
    return !body[0].starts_with("if") && body[0].find(';') == body[0].size() - 1;
  return !body.empty() && body[0].starts_with("for (") &&
         (is_one_group(body) || std::all_of(body.begin() + 1, body.end(), is_inner));
}

}  // namespace

Lines braced(const std::string& head, const Lines& body) {
  Lines lines{head.empty() ? "{" : head + " {"};
  if (is_one_group(body) && body[0] == "{") return lines += Lines(body.begin() + 1, body.end());
  lines += indented(body);
  return lines += {"}"};
}

Lines governed(const std::string& head, const Lines& body) {
  if (!is_one_statement(body)) return braced(head, body);
  Lines lines{head};
  return lines += indented(body);
}

Lines with_label(const std::string& label, const Lines& body) {
  Lines block{"__label__ " + label + ';'};
  return braced("", (block += body) += {label + ":;"});
}

Lines with_else(Lines first, const Lines& otherwise) {
  first.pop_back();
  return first += braced("} else", otherwise);
}

Lines lines_of(std::string_view text, std::string_view indentation) {
  Lines lines;
  while (true) {
    const std::size_t end = text.find_first_of("\r\n");
    lines.emplace_back(text.substr(0, end));
    if (end == std::string_view::npos) return lines;
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    if (text.starts_with(indentation) && !lines.back().ends_with('\\'))
      text.remove_prefix(indentation.size());
  }
}

std::string joined(const Lines& lines, std::string_view indentation, std::string_view ending) {
  std::string text;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    const std::string_view content = std::string_view(lines[k]).substr(
        std::min(lines[k].find_first_not_of(' '), lines[k].size()));
    const bool is_continued = k > 0 && lines[k - 1].ends_with('\\');
    if (k > 0) text += ending;
    if (!is_continued &&
        (content.empty() || (content.starts_with('#') && !content.starts_with("#pragma")))) {
      text += content;
    } else {
      text.append(k > 0 && !is_continued ? indentation : "").append(lines[k]);
    }
  }
  return text;
}

}  // namespace treadle::loops
