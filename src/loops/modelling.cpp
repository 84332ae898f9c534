#include "loops/modelling.hpp"

#include <algorithm>

#include "loops/emit/guard.hpp"
#include "loops/model/holders.hpp"
#include "loops/model/limit.hpp"
#include "loops/plan/threads.hpp"
#include "loops/plan/tuning.hpp"
#include "loops/schedule/obstacles.hpp"
#include "loops/schedule/settle.hpp"

namespace treadle::loops {
namespace {

Nest model_of(const Modeller& modeller, const std::vector<const Syntax*>& code, Grain grain) {
  Nest nest = extract_nest(modeller.context.get(), modeller.unit, modeller.function, code,
                           modeller.first_number, grain);
  give_totals_holders(nest, modeller.reassociate);
  return nest;
}

bool has_few_iterations(const SourceLoop& loop) {
  const isl::val span = loop.iterations.dim_max_val(0).sub(loop.iterations.dim_min_val(0));
  return span.is_int() && span.lt((tuning::kFewestIterations - 1) * std::abs(loop.step));
}

/// Throws a Refusal unless the nest is one loop that can have threads, under a check that can tell.
void check_threads(const Modeller& modeller, const Nest& nest) {
  const Syntax& code = *nest.code[0];
  if (code.kind != Syntax::Kind::for_loop)
    throw Refusal{code.span.begin, "it holds a loop that is not affine; mark just that loop"};
  const Problem problem(nest, modeller.reassociate);
  if (const std::vector<SerialLoop> serial = serial_loops(problem); !serial.empty())
    throw Refusal{code.span.begin, serial[0].reason};
  if (code[3].has_loop() && !modeller.is_marked && has_few_iterations(nest.loops[0]))
    throw Refusal{code.span.begin, "it has too few iterations to share out"};
  Node schedule = source_schedule(nest);
  assign_threads(problem, schedule);
  settle(problem, schedule);
  guard_of(nest, schedule);
}

std::optional<Nest> coarse_with_threads(const Modeller& modeller, const Syntax& loop) try {
  if (loop.kind != Syntax::Kind::for_loop) return std::nullopt;
  Nest nest = model_of(modeller, {&loop}, Grain::coarse);
  check_threads(modeller, nest);
  return nest;
} catch (const Refusal&) {
  return std::nullopt;
}

/// Only a coarse model has scratch arrays, which may free a loop that an exact one keeps serial.
Nest exact_or_coarse(const Modeller& modeller, const Nest& exact) {
  if (exact.statements.empty()) return exact;
  const std::vector<SerialLoop> serial = serial_loops(Problem(exact, modeller.reassociate));
  for (const SerialLoop& loop : serial) {
    const bool is_whole = exact.code.size() == 1 && loop.code == exact.code[0];
    if (modeller.is_marked && !is_whole) continue;
    const std::optional<Nest> coarse = coarse_with_threads(modeller, *loop.code);
    const auto is_scratch = [](const Array& array) { return array.scratch != Array::Scratch::no; };
    if (!coarse || std::ranges::none_of(coarse->arrays, is_scratch)) continue;
    if (is_whole) return *coarse;
    throw Refusal{serial[0].code->span.begin, serial[0].reason};
  }
  if (std::ranges::any_of(exact.arrays, &Array::has_rows)) guard_of(exact, source_schedule(exact));
  return exact;
}

Nest best_model_of(const Modeller& modeller, const Syntax& code) {
  std::optional<Nest> fine;
  try {
    Nest nest = model_of(modeller, {&code}, Grain::fine);
    if (!nest.is_irregular()) return exact_or_coarse(modeller, nest);
    fine = nest;
    check_threads(modeller, nest);
    return nest;
  } catch (const Refusal&) {
    if (const std::optional<Nest> coarse = coarse_with_threads(modeller, code)) return *coarse;
    // The planner may still give threads to some of its statements.
    const bool has_inner_nests = !modeller.is_marked && (!code.is_loop() || code[3].has_loop());
    if (!fine || has_inner_nests) throw;
    return *fine;
  }
}

}  // namespace

Nest Modeller::alone(const Syntax& code) const {
  std::optional<Nest> nest;
  within_limit(context, code.span.begin, [&] { nest = best_model_of(*this, code); });
  return nest.value_or(Nest());
}

std::optional<Nest> Modeller::joined(const std::vector<const Syntax*>& run) const try {
  std::optional<Nest> nest;
  within_limit(context, run.back()->span.begin, [&] {
    const auto is_exact = [&](const Syntax* item) {
      return !best_model_of(*this, *item).is_irregular();
    };
    const Nest all = model_of(*this, run, Grain::fine);
    if (!all.is_irregular() && is_exact(run.back()) && (run.size() > 2 || is_exact(run[0])))
      nest = all;
  });
  return nest;
} catch (const Refusal&) {
  return std::nullopt;
}

}  // namespace treadle::loops
