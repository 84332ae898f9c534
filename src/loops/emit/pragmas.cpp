#include "loops/emit/pragmas.hpp"

#include <fmt/core.h>

#include "loops/emit/size_tests.hpp"
#include "loops/plan/tuning.hpp"

namespace treadle::loops {

std::string reduction_clauses(const Loop& loop) {
  std::string clauses;
  for (const Reduction& reduction : loop.freedom.reductions) {
    if (!reduction.has_copies)
      clauses += fmt::format(" reduction({} : {})", reduction.op, reduction.item);
  }
  return clauses;
}

std::string private_clauses(const Nest& nest, const Loop& loop) {
  std::string clauses;
  for (const int a : loop.freedom.scratch) {
    const Array& array = nest.arrays[a];
    if (!array.fits_the_stack()) continue;
    clauses += array.scratch == Array::Scratch::dead
                   ? fmt::format(" private({})", array.name)
                   : fmt::format(" firstprivate({0}) lastprivate({0})", array.name);
  }
  return clauses;
}

std::string schedule_clause(const Loop& loop, const Counting& counting) {
  if (!loop.is_balanced) return schedule_clause(loop);
  // Clang lets the thread with the last chunk steal earlier ones, and copies its scratch too late.
  // A contest needs each thread to run its iterations in their order.
  const bool keeps_order = !loop.freedom.scratch.empty() || !loop.freedom.contests.empty();
  return fmt::format(" schedule({}dynamic, TL_MAX({} / {}, 1))", keeps_order ? "monotonic : " : "",
                     counting.distance().operand(), tuning::kChunks * std::abs(counting.step));
}

std::string schedule_clause(const Loop& loop) {
  return loop.distribution.empty() ? "" : fmt::format(" schedule({})", loop.distribution);
}

std::string shared_loop_pragma(const Nest& nest, const Loop& loop, const Counting& counting) {
  return fmt::format("#pragma omp for{}{}{}", schedule_clause(loop, counting),
                     reduction_clauses(loop), private_clauses(nest, loop));
}

std::string if_clause(const Scope& scope, const Loop& loop) {
  const std::string test = loop.is_repeated ? "" : repays_threads(scope.expressions, loop);
  // Such a macro is undefined while the pragma is read.
  const bool is_unreadable = !macros_of_openmp_words(*scope.nest, test).empty();
  return test.empty() || is_unreadable ? "" : fmt::format(" if (parallel : {})", test);
}

Names macros_of_openmp_words(const Nest& nest, std::string_view text) {
  static const Names reserved{"omp",         "parallel", "for",       "simd",        "collapse",
                              "schedule",    "static",   "reduction", "min",         "max",
                              "if",          "nowait",   "single",    "sections",    "section",
                              "dynamic",     "guided",   "monotonic", "private",     "firstprivate",
                              "lastprivate", "atomic",   "capture",   "num_threads", "critical"};
  Names words = nest.unit->macros.reach(names_in(text));
  std::erase_if(words, [&](const std::string& word) {
    return !reserved.contains(word) || !nest.unit->macros.names().contains(word);
  });
  return words;
}

}  // namespace treadle::loops
