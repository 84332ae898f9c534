#include "loops/c/written_type.hpp"

#include <algorithm>

namespace treadle::loops {
namespace {

int nesting_of(const Word& word) {
  const auto is_one_of = [&](std::string_view marks) {
    return static_cast<int>(word.text.size() == 1 && marks.find(word.text) != std::string::npos);
  };
  return is_one_of("([{") - is_one_of(")]}");
}

/// Of `const REAL a = 1, *`: `const REAL *`.
std::vector<Word> without_other_declarators(Words words) {
  std::size_t own = 0;
  int depth = 0;
  for (std::size_t k = 0; k < words.size(); ++k) {
    depth += nesting_of(words[k]);
    if (depth == 0 && words[k].text == ",") own = k + 1;
  }
  if (own == 0) return {words.begin(), words.end()};
  auto first = std::ranges::find_if(words, [](const Word& word) {
    return word.text == "*" || word.text == "=" || word.text == "," || word.text == "[";
  });
  if (first->text != "*" && first != words.begin()) --first;
  std::vector<Word> kept(words.begin(), first);
  kept.insert(kept.end(), words.begin() + static_cast<std::ptrdiff_t>(own), words.end());
  return kept;
}

/// Nothing unless they are plain words and stars, with any `const` of the variable among them.
std::string specifiers_from(const std::vector<Word>& words, bool is_const) {
  std::string text;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool is_own = std::ranges::count(word, words.end(), "*", &Word::text) == 0;
    const bool is_plain = word->text == "*" || !names_in(word->text).empty();
    if (!is_plain || word->is_skipped || word->text.find("auto") != std::string::npos) return {};
    if (is_own && word->text == "const") {
      is_const = false;
    } else if (word->text != "register" && word->text.find("restrict") == std::string::npos) {
      text += (text.empty() ? "" : " ") + word->text;
    }
  }
  return is_const ? "" : text;
}

}  // namespace

WrittenType written_type_of(const Variable& variable, const FileText& file, std::size_t begin) {
  const std::string& seen = variable.type.name;
  const Words rest = file.code_in({variable.declared_at, std::string::npos});
  const std::size_t bracket = std::min(seen.find('['), seen.size());
  if (rest.empty() || rest[0].text != variable.name || seen.find('(') != std::string::npos)
    return {seen, false, bracket == seen.size() || variable.type.kind != Type::Kind::array};
  std::size_t end = 1;
  for (int depth = 0; end < rest.size() && (depth > 0 || rest[end].text == "["); ++end)
    depth += nesting_of(rest[end]);
  const bool has_attribute = end < rest.size() && !names_in(rest[end].text).empty();
  const std::string specifiers =
      has_attribute
          ? ""
          : specifiers_from(without_other_declarators(file.code_in({begin, variable.declared_at})),
                            variable.is_const);
  if (specifiers.empty() && end == 1) return {seen, false, bracket == seen.size()};
  return {(specifiers.empty() ? seen.substr(0, bracket) : specifiers) +
              spelled(rest.subspan(1, end - 1)),
          !specifiers.empty(), true};
}

}  // namespace treadle::loops
