#include "loops/c/file_text.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace treadle::loops {
namespace {

/// Whether the blanks between two tokens hold a line break that no backslash escapes.
bool breaks_line(std::string_view gap) {
  bool is_escaped = false;
  for (std::size_t k = 0; k < gap.size(); ++k) {
    is_escaped = is_escaped || gap[k] == '\\';
    const bool ends_line = gap[k] == '\n' || (gap[k] == '\r' && !gap.substr(k).starts_with("\r\n"));
    if (ends_line && !std::exchange(is_escaped, false)) return true;
  }
  return false;
}

bool lies_in(const std::vector<Span>& spans, Span inner) {
  return std::ranges::any_of(spans, [&](Span span) { return span.contains(inner); });
}

std::string condition_of(const Directive& directive) {
  const std::string text = spelled(directive.words);
  if (directive.name.ends_with("ndef")) return "!defined " + text;
  return directive.name.ends_with("def") ? "defined " + text : text;
}

/// `heads` runs from the #if to the #endif.
Conditional conditional_of(const std::vector<const Directive*>& heads,
                           const std::vector<Span>& skipped) {
  Conditional conditional{{heads.front()->span.begin, heads.back()->span.end}};
  bool is_decided = false;
  for (std::size_t k = 0; k + 1 < heads.size(); ++k) {
    const Span branch{heads[k]->span.end, heads[k + 1]->span.begin};
    const bool is_skipped = lies_in(skipped, branch);
    if (is_skipped) conditional.skipped.push_back(branch);
    if (!is_decided && !heads[k]->is("else")) {
      conditional.outcome += std::string(k == 0 ? "" : " && ") + (is_skipped ? "!(" : "(") +
                             condition_of(*heads[k]) + ')';
    }
    is_decided = is_decided || !is_skipped;
  }
  return conditional;
}

bool is_include_guard(const FileText& file, const std::vector<const Directive*>& heads) {
  const Span whole{heads.front()->span.begin, heads.back()->span.end};
  const Directive& second = *(heads.front() + 1);
  const bool has_contents = !file.code.empty() || file.directives.size() > 3;
  return heads.size() == 2 && heads.back() == &file.directives.back() && has_contents &&
         file.code_in(whole).size() == file.code.size() && second.is("define") &&
         !second.words.empty() && texts_of(heads.front()->words).contains(second.words[0].text);
}

std::vector<Conditional> conditionals_in(const FileText& file, const std::vector<Span>& skipped) {
  std::vector<Conditional> conditionals;
  std::vector<std::vector<const Directive*>> open;
  for (const Directive& directive : file.directives) {
    if (directive.name.starts_with("if")) open.emplace_back();
    const bool is_head = directive.name.starts_with("if") || directive.name.starts_with("el") ||
                         directive.is("endif");
    if (!is_head || open.empty()) continue;
    open.back().push_back(&directive);
    if (!directive.is("endif")) continue;
    const std::size_t begin = open.back().front()->span.begin;
    const bool is_reached = begin == 0 || !lies_in(skipped, {begin - 1, begin + 1});
    if (is_reached && !is_include_guard(file, open.back()))
      conditionals.push_back(conditional_of(open.back(), skipped));
    open.pop_back();
  }
  return conditionals;
}

}  // namespace

Site Site::inside(std::size_t offset) const {
  Site site = *this;
  site.offsets.push_back(offset);
  return site;
}

FileText::FileText(std::vector<Word> tokens, std::string_view blanked,
                   const std::vector<Span>& skipped) {
  bool is_inside = false;
  std::size_t previous_end = 0;
  for (Word& word : tokens) {
    word.is_skipped = lies_in(skipped, word.span);
    is_inside =
        is_inside && !breaks_line(blanked.substr(previous_end, word.span.begin - previous_end));
    previous_end = word.span.end;
    if (is_inside) {
      Directive& directive = directives.back();
      directive.span.end = word.span.end;
      if (directive.name.empty()) {
        directive.name = word.text;
      } else {
        directive.words.push_back(std::move(word));
      }
    } else if (word.text == "#" || word.text == "%:") {
      directives.push_back({.span = word.span, .is_skipped = word.is_skipped});
      is_inside = true;
    } else {
      code.push_back(std::move(word));
    }
  }
  conditionals = conditionals_in(*this, skipped);
}

Words FileText::code_in(Span span) const {
  const auto from = [&](std::size_t offset) {
    return std::ranges::partition_point(code,
                                        [&](const Word& word) { return word.span.begin < offset; });
  };
  return {from(span.begin), from(std::max(span.begin, span.end))};
}

Words invocation_at(Words words) {
  if (words.size() < 2 || words[1].text != "(") return words.first(1);
  int depth = 0;
  for (std::size_t k = 1; k < words.size(); ++k) {
    depth += static_cast<int>(words[k].text == "(") - static_cast<int>(words[k].text == ")");
    if (depth == 0) return words.first(k + 1);
  }
  return words;
}

std::string spelled(Words words) {
  std::string text;
  for (std::size_t k = 0; k < words.size(); ++k)
    text += (k > 0 && words[k - 1].span.end < words[k].span.begin ? " " : "") + words[k].text;
  return text;
}

bool is_closed_constant(Words words) {
  int depth = 0;
  for (const Word& word : words) {
    depth += static_cast<int>(word.text == "(") - static_cast<int>(word.text == ")");
    if (word.is_identifier || (depth == 0 && &word != &words.back())) return false;
  }
  return !words.empty();
}

bool may_take_address(Words words, std::size_t k, const Names& values) {
  if (words[k].text != "&" || k == 0) return words[k].text == "&";
  const auto ends_value = [](const Word& word) {
    return word.text == "]" || std::isdigit(static_cast<unsigned char>(word.text[0])) != 0;
  };
  if (words[k - 1].text != ")") return !words[k - 1].is_identifier && !ends_value(words[k - 1]);
  // The parentheses may be those of a cast.
  return k < 2 || !(words[k - 2].text == ")" || ends_value(words[k - 2]) ||
                    values.contains(words[k - 2].text));
}

Names names_in(std::string_view text) {
  Names names;
  std::string name;
  for (const char c : std::string(text) + ' ') {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') {
      name += c;
    } else if (!name.empty()) {
      names.insert(std::exchange(name, {}));
    }
  }
  return names;
}

Names texts_of(Words words) {
  Names texts;
  for (const Word& word : words) texts.insert(word.text);
  return texts;
}

bool has_any(const Names& names, std::initializer_list<const char*> wanted) {
  return std::ranges::any_of(wanted, [&](const char* name) { return names.contains(name); });
}

}  // namespace treadle::loops
