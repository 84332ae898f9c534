#include "loops/emit/pragmas.hpp"

#include <fmt/core.h>

#include "loops/emit/size_tests.hpp"

namespace treadle::loops {

std::string reduction_clauses(const Loop& loop) {
  std::string clauses;
  for (const Reduction& reduction : loop.freedom.reductions)
    clauses += fmt::format(" reduction({} : {})", reduction.op, reduction.item);
  return clauses;
}

std::string schedule_clause(const Loop& loop) {
  return loop.distribution.empty() ? "" : fmt::format(" schedule({})", loop.distribution);
}

std::string if_clause(const Scope& scope, const Loop& loop) {
  const std::string test = loop.is_repeated ? "" : repays_threads(scope.expressions, loop);
  // Such a macro is undefined while the pragma is read.
  const bool is_unreadable = !macros_of_openmp_words(*scope.nest, test).empty();
  return test.empty() || is_unreadable ? "" : fmt::format(" if (parallel : {})", test);
}

Names macros_of_openmp_words(const Nest& nest, std::string_view text) {
  static const Names reserved{"omp",      "parallel", "for",       "simd",     "collapse",
                              "schedule", "static",   "reduction", "min",      "max",
                              "if",       "nowait",   "single",    "sections", "section"};
  Names words = nest.unit->macros.reach(names_in(text));
  std::erase_if(words, [&](const std::string& word) {
    return !reserved.contains(word) || !nest.unit->macros.names().contains(word);
  });
  return words;
}

}  // namespace treadle::loops
