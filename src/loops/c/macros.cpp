#include "loops/c/macros.hpp"

#include <algorithm>
#include <utility>

namespace treadle::loops {
namespace {

/// Without its parameters, which name nothing outside, and without an `&` that is binary.
Names free_words_of(const Macro& macro) {
  Names words = texts_of(macro.body);
  for (const Word& parameter : macro.parameters) words.erase(parameter.text);
  words.erase("&");
  for (std::size_t k = 0; k < macro.body.size(); ++k) {
    if (may_take_address(macro.body, k, texts_of(macro.parameters))) words.insert("&");
  }
  return words;
}

}  // namespace

Macro::Macro(Words words, Site where) : name(words[0].text), site(std::move(where)) {
  const bool has_parameters = words.size() > 1 && words[0].span.end == words[1].span.begin;
  const Words head = has_parameters ? invocation_at(words) : words.first(1);
  parameters.assign(head.begin() + 1, head.end());
  body.assign(words.begin() + std::ssize(head), words.end());
}

void Macros::define(Macro macro) {
  const std::string name = macro.name;
  names_.insert(name);
  bodies_[name].merge(free_words_of(macro));
  // The first is from the command line, and NDEBUG changes the second.
  if ((macro.is_users && macro.site.offsets.empty()) || name == "assert") settable_.insert(name);
  active_.emplace(name, std::move(macro));
}

void Macros::read(const FileText& file) {
  for (const Directive& directive : file.directives) {
    if (directive.words.empty() || !(directive.is("define") || directive.is("undef"))) continue;
    const Macro macro(directive.words, file.site_of(directive.span.begin));
    changes_.emplace(macro.name, macro.site);
    if (directive.is("undef") && !directive.is_skipped) removals_.emplace(macro.name, macro.site);
    if (directive.is("define")) names_.insert(macro.name);
    bodies_[macro.name].merge(free_words_of(macro));
    const auto holds_it = [&](const Conditional& c) { return c.span.contains(directive.span); };
    if (std::ranges::any_of(file.conditionals, holds_it)) settable_.insert(macro.name);
  }
}

const Macro* Macros::in_force(const std::string& name, std::size_t offset) const {
  const Macro* last = nullptr;
  for (auto [each, end] = active_.equal_range(name); each != end; ++each) {
    if (each->second.site.in_main() <= offset) last = &each->second;
  }
  for (auto [each, end] = removals_.equal_range(name); last && each != end; ++each) {
    const Site& removal = each->second;
    if (removal.in_main() <= offset && removal > last->site) return nullptr;
  }
  return last;
}

bool Macros::may_change(const std::string& name, const Site& site, std::size_t offset) const {
  const auto [first, end] = changes_.equal_range(name);
  return std::any_of(first, end, [&](const auto& change) {
    return change.second > site && change.second.in_main() <= offset;
  });
}

Names Macros::reach(Names words) const {
  std::vector<std::string> unread(words.begin(), words.end());
  while (!unread.empty()) {
    const auto body = bodies_.find(unread.back());
    unread.pop_back();
    if (body == bodies_.end()) continue;
    for (const std::string& word : body->second) {
      if (words.insert(word).second) unread.push_back(word);
    }
  }
  return words;
}

}  // namespace treadle::loops
