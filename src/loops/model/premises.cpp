#include "loops/model/premises.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace treadle::loops {
namespace {

bool is_used_in(const Reliance& reliance, Span span) {
  return std::ranges::any_of(reliance.uses, [&](Span use) { return span.contains(use); });
}

bool is_number(const Word& word) {
  const std::size_t first = word.text.starts_with('.') ? 1 : 0;
  return std::isdigit(static_cast<unsigned char>(word.text[first])) != 0;
}

/// Whether the model keeps the name of such a macro, or never needs its value.
bool may_have_any_value(const Macro& macro, BuiltIn built_in) {
  const Words body = macro.body;
  const auto is_plain = [](const Word& w) { return is_number(w) || names_in(w.text).empty(); };
  const auto is_fraction = [](const Word& w) {
    return is_number(w) && !w.text.starts_with("0x") && !w.text.starts_with("0X") &&
           w.text.find_first_of(".eE") != std::string::npos;
  };
  const auto is_cast = [](const Word& w) { return w.text == "float" || w.text == "double"; };
  if (built_in == BuiltIn::sizes ||
      (built_in == BuiltIn::floating_point && std::ranges::any_of(body, is_fraction)))
    return false;
  return macro.parameters.empty() && std::ranges::any_of(body, is_number) &&
         (is_closed_constant(body) ||
          (std::ranges::any_of(body, is_fraction) &&
           std::ranges::all_of(body, [&](const Word& w) { return is_plain(w) || is_cast(w); })));
}

bool is_floating_type(const Macro& macro) {
  const std::string body = spelled(macro.body);
  return macro.parameters.empty() && (body == "float" || body == "double" || body == "long double");
}

/// The library's keep their meaning, and a pragma cannot be compared. Of an `assert` that is in
/// force, the model allows for NDEBUG too, under which it does less.
bool needs_no_check(const Macros& macros, const Macro& macro) {
  return !macro.is_users || macros.reach({macro.name}).contains("_Pragma") ||
         (macro.name == "assert" && texts_of(macro.body).contains("__assert_fail"));
}

void add_macros(const Macros& macros, const Names& words, Span span, BuiltIn built_in,
                Premises& premises) {
  for (const std::string& name : words) {
    const Macro* macro = macros.in_force(name, span.begin);
    if (!macro) {
      if (macros.is_settable(name)) premises.conditions.insert("!defined " + name);
    } else if (needs_no_check(macros, *macro)) {
      continue;
    } else if (built_in == BuiltIn::nothing && is_floating_type(*macro)) {
      premises.floating_types.insert(name);
    } else if (!may_have_any_value(*macro, built_in)) {
      premises.macros.push_back(macro);
    }
  }
}

void add_choice(const Macros& macros, const Choice& choice, Span span, Premises& premises) {
  if (choice.span.contains(span)) return;
  for (const std::string& name : macros.reach(names_in(choice.outcome))) {
    if (!macros.may_change(name, choice.site, span.begin)) continue;
    throw Refusal{span.begin,
                  fmt::format("an #if chooses how {} is declared, and {} changes after it",
                              choice.name, name)};
  }
  premises.conditions.insert(choice.outcome);
}

}  // namespace

Names words_behind(const TranslationUnit& unit, const Function& function, Span span) {
  Names words = texts_of(unit.text->code_in(span));
  for (const Reliance& reliance : function.reliances) {
    if (is_used_in(reliance, span)) words.insert(reliance.words.begin(), reliance.words.end());
  }
  std::vector<std::string> unread(words.begin(), words.end());
  while (!unread.empty()) {
    const Macro* macro = unit.macros.in_force(unread.back(), span.begin);
    unread.pop_back();
    if (!macro) continue;
    const Names parameters = texts_of(macro->parameters);
    for (const Word& word : macro->body) {
      if (!parameters.contains(word.text) && words.insert(word.text).second)
        unread.push_back(word.text);
    }
  }
  return words;
}

Premises premises_of(const TranslationUnit& unit, const Function& function, Span span,
                     BuiltIn built_in) {
  Premises premises;
  for (const Reliance& reliance : function.reliances) {
    if (reliance.needs_sizes && is_used_in(reliance, span)) built_in = BuiltIn::sizes;
  }
  for (const Reliance& reliance : function.reliances) {
    if (!is_used_in(reliance, span)) continue;
    for (const Choice& choice : reliance.choices) {
      if (choice.is_floating_type && built_in == BuiltIn::nothing) {
        premises.floating_types.insert(choice.name);
      } else {
        add_choice(unit.macros, choice, span, premises);
      }
    }
  }
  const Names words = words_behind(unit, function, span);
  add_macros(unit.macros, words, span, built_in, premises);
  // A macro that is gone by now may have spelled a type, and a local typedef may hide another.
  const auto is_gone = [&](const std::string& name) {
    return unit.macros.names().contains(name) && !unit.macros.in_force(name, span.begin);
  };
  premises.has_open_types = !premises.floating_types.empty() || !function.local_types.empty() ||
                            std::ranges::any_of(words, is_gone);
  return premises;
}

}  // namespace treadle::loops
