#include "loops/c/hidden_text.hpp"

#include <algorithm>

namespace treadle::loops {
namespace {

/// Whether the words are whole statements that jump nowhere.
bool are_closed(Words words) {
  const auto count = [&](const char* text) { return std::ranges::count(words, text, &Word::text); };
  return words.empty() || (count("{") == count("}") && count("goto") == 0 &&
                           (words.back().text == ";" || words.back().text == "}"));
}

void note_words(Words words, const Macros& macros, HiddenText& hidden) {
  Names expansions;  // in which the order of the words is not known
  for (std::size_t k = 0; k < words.size(); ++k) {
    Names reached = macros.reach({words[k].text});
    for (const std::string& name : reached) hidden.reads.emplace(name, words[k].span.begin);
    std::size_t before = k;
    while (before > 0 && words[before - 1].text == "(") --before;
    if (before > 0 && may_take_address(words, before - 1, {}))
      hidden.addressed.insert(reached.begin(), reached.end());
    if (reached.size() > 1) expansions.merge(reached);
  }
  const Names all = macros.reach(texts_of(words));
  if (all.contains("=")) hidden.assigned.insert(all.begin(), all.end());
  if (expansions.contains("&")) hidden.addressed.insert(all.begin(), all.end());
}

void note_conditionals(const FileText& file, const Macros& macros, Span function,
                       HiddenText& hidden) {
  for (const Conditional& conditional : file.conditionals) {
    if (!function.contains(conditional.span)) continue;
    hidden.optional.push_back(conditional.span);
    for (const Span branch : conditional.skipped) {
      note_words(file.code_in(branch), macros, hidden);
      hidden.may_redirect = hidden.may_redirect || !are_closed(file.code_in(branch));
    }
  }
}

void note_settable_macros(Words code, const Macros& macros, HiddenText& hidden) {
  for (Words rest = code; !rest.empty(); rest = rest.subspan(1)) {
    const auto is_settable = [&](const std::string& name) { return macros.is_settable(name); };
    if (std::ranges::none_of(macros.reach({rest[0].text}), is_settable)) continue;
    const Words words = invocation_at(rest);
    note_words(words, macros, hidden);
    hidden.optional.push_back({words.front().span.begin, words.back().span.end});
  }
}

}  // namespace

HiddenText hidden_text_in(const FileText& file, const Macros& macros,
                          const std::vector<Pragma>& pragmas, Span function) {
  HiddenText hidden;
  note_conditionals(file, macros, function, hidden);
  note_settable_macros(file.code_in(function), macros, hidden);
  for (const Pragma& pragma : pragmas) {
    if (!function.contains(pragma.span)) continue;
    for (const std::string& name : pragma.words) hidden.reads.emplace(name, pragma.span.begin);
  }
  hidden.may_redirect |= std::ranges::any_of(file.directives, [&](const Directive& directive) {
    return directive.is("include") && function.contains(directive.span);
  });
  return hidden;
}

}  // namespace treadle::loops
