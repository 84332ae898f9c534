#include "loops/c/pragmas.hpp"

#include <algorithm>

namespace treadle::loops {
namespace {

/// Also those within strings.
Names names_reached(Words words, const Macros& macros) {
  Names names;
  for (const std::string& text : macros.reach(texts_of(words))) names.merge(names_in(text));
  return macros.reach(names);
}

std::size_t subject_of(const FileText& file, Span pragma) {
  const auto is_with_pragma = [&](const Word& word) {
    return std::ranges::any_of(file.conditionals, [&](const Conditional& conditional) {
      return std::ranges::any_of(conditional.skipped, [&](Span branch) {
        return branch.contains(pragma) && branch.contains(word.span);
      });
    });
  };
  for (const Word& word : file.code_in({pragma.end, std::string::npos})) {
    if (!word.is_skipped || is_with_pragma(word)) return word.span.begin;
  }
  return std::string::npos;
}

void add_operators(const FileText& file, const Macros& macros, std::vector<Pragma>& pragmas) {
  for (Words rest = file.code; !rest.empty(); rest = rest.subspan(1)) {
    const std::string& name = rest[0].text;
    if (name != "_Pragma" && !macros.names().contains(name)) continue;
    const Macro* macro = macros.in_force(name, file.site_of(rest[0].span.begin).in_main());
    const bool is_pragma = macros.reach({name}).contains("_Pragma");
    const bool is_blank = macros.is_settable(name) && macro != nullptr && macro->body.empty();
    if (!is_pragma && !is_blank) continue;
    const Words words = invocation_at(rest);
    pragmas.push_back({.span = {words.front().span.begin, words.back().span.end},
                       .words = names_reached(words, macros),
                       .is_blank = !is_pragma});
  }
}

}  // namespace

bool Pragma::is_hint() const {
  const bool shares_work = words.contains("omp") && has_any(words, {"taskloop", "distribute",
                                                                    "ordered", "target", "atomic"});
  const bool is_omp_for = std::ranges::includes(words, Names{"for", "omp"});
  return has_any(words, {"ivdep", "unroll", "nounroll", "simd", "vectorize", "diagnostic"}) &&
         !shares_work && !is_omp_for;
}

bool Pragma::binds_inner_loops() const {
  return is_blank || words.contains("acc") ||
         (words.contains("omp") &&
          has_any(words, {"collapse", "ordered", "tile", "simd", "loop", "target", "teams"}));
}

std::vector<Pragma> pragmas_in(const FileText& file, const Macros& macros) {
  std::vector<Pragma> pragmas;
  for (const Directive& directive : file.directives) {
    const std::string text = spelled(directive.words);
    if (!directive.is("pragma") || text == "scop" || text == "endscop") continue;
    pragmas.push_back({.span = directive.span,
                       .words = names_reached(directive.words, macros),
                       .is_directive = true});
  }
  add_operators(file, macros, pragmas);
  std::ranges::sort(pragmas, std::greater(), [](const Pragma& p) { return p.span.begin; });
  for (auto pragma = pragmas.begin(); pragma != pragmas.end(); ++pragma) {
    pragma->subject = subject_of(file, pragma->span);
    // Several may stand before one statement, unless a macro holds its own loop.
    const auto next = std::find_if(pragmas.begin(), pragma, [&](const Pragma& later) {
      return later.span.begin == pragma->subject;
    });
    const bool has_loop =
        !pragma->is_directive &&
        macros.reach(texts_of(file.code_in(pragma->span).first(1))).contains("for");
    if (next != pragma) pragma->subject = next->subject;
    if (has_loop) pragma->subject = pragma->span.begin;
  }
  std::ranges::reverse(pragmas);
  return pragmas;
}

}  // namespace treadle::loops
