#include "loops/c/thread_state.hpp"

#include <algorithm>

namespace treadle::loops {

std::size_t last_read_of_errno(Words words, const Macros& macros) {
  for (std::size_t k = words.size(); k-- > 2;) {
    const Names reached = macros.reach({words[k].text});
    const bool is_set = k + 1 < words.size() && words[k + 1].text == "=";
    const bool is_report = words[k - 2].text == "strerror" || reached.contains("strerror");
    if (reached.contains("errno") && !is_set && !is_report) return words[k].span.begin;
  }
  return 0;
}

Names called_before_errno_is_read(const std::multimap<std::string, Span>& functions,
                                  const FileText& file, const Macros& macros) {
  std::vector<Span> watched;
  watched.reserve(functions.size());
  for (const auto& [name, span] : functions)
    watched.push_back({span.begin, last_read_of_errno(file.code_in(span), macros)});
  Names callees;
  while (!watched.empty()) {
    // Past the function's own name.
    const Words words = file.code_in(watched.back());
    const Words body(std::ranges::find(words, "{", &Word::text), words.end());
    watched.pop_back();
    for (const std::string& name : macros.reach(texts_of(body))) {
      if (!callees.insert(name).second) continue;
      for (auto [each, end] = functions.equal_range(name); each != end; ++each)
        watched.push_back(each->second);
    }
  }
  return callees;
}

bool watches_float_exceptions(const FileText& file, const Macros& macros,
                              const std::vector<Pragma>& pragmas) {
  const auto allows_access = [](const Pragma& pragma) {
    return pragma.words.contains("FENV_ACCESS") && pragma.words.contains("ON");
  };
  return std::ranges::any_of(pragmas, allows_access) ||
         has_any(macros.reach(texts_of(file.code)),
                 {"fetestexcept", "fegetexceptflag", "feenableexcept", "_MM_GET_EXCEPTION_STATE"});
}

}  // namespace treadle::loops
