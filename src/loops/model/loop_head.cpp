#include "loops/model/loop_head.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace treadle::loops {
namespace {

constexpr const char* kBoundRemedy = "compute the bound before the loop, in an integer variable";

std::int64_t step_of(AffineReader& reader, const Syntax& code, const Variable* counter,
                     const isl::set& where) {
  using enum Syntax::Kind;
  const auto amount = [&](const Syntax& node, const std::string& op) {
    return (op[0] == '+' ? 1 : -1) *
           reading("the loop", "count its steps from 0, and multiply in the body",
                   [&] { return reader.constant(node, where, "its step"); });
  };
  if (code.kind != assignment || code[0].as_variable() != counter) return 0;
  if (code.children.size() == 1) return code.word == "++" ? 1 : -1;
  if (code.word == "+=" || code.word == "-=") return amount(code[1], code.word);
  const Syntax& sum = code[1].bare();
  if (code.word != "=" || !(sum.is(binary, "+") || sum.is(binary, "-"))) return 0;
  if (sum[0].as_variable() == counter) return amount(sum[1], sum.word);
  return sum.word == "+" && sum[1].as_variable() == counter ? amount(sum[0], sum.word) : 0;
}

/// With just the counter and the step.
LoopHead counting_of(AffineReader& reader, const Syntax& loop, const isl::set& where) {
  const Variable* counter = counter_of(loop).variable;
  if (!counter || !counter->type.is_integer() || counter->type.is_volatile) {
    throw Refusal{loop[0].span.begin,
                  "the loop does not start by setting one integer counter; give it one, and derive "
                  "the others from that"};
  }
  if (counter->is_address_taken) {
    throw Refusal{loop[0].span.begin,
                  fmt::format("a pointer may lead to the loop counter {}; declare it in the loop, "
                              "and take the address of a copy",
                              counter->name)};
  }
  if (loop[3].assigns(counter)) {
    const Syntax* change = loop[3].find([&](const Syntax& node) {
      return (node.kind == Syntax::Kind::assignment || node.callee) && node.assigns(counter);
    });
    throw Refusal{change->span.begin,
                  fmt::format("the body changes the loop counter {}; use another variable there",
                              counter->name)};
  }
  std::vector<const Syntax*> steps = items_of(loop[2].bare());
  std::erase_if(steps, [&](const Syntax* item) { return !item->assigns(counter); });
  const auto sets_it = [&](const Syntax* item) {
    return item->assigns(counter) || definition_in(*item).variable == counter;
  };
  const bool is_plain =
      steps.size() == 1 && std::ranges::count_if(items_of(loop[0].bare()), sets_it) == 1;
  const std::int64_t step = is_plain ? step_of(reader, steps[0]->bare(), counter, where) : 0;
  if (step == 0) {
    throw Refusal{loop[2].span.begin,
                  "the loop does not step by adding a constant to its counter; count its steps "
                  "from 0, and compute the rest in the body"};
  }
  return {counter, step, where, where};
}

/// Of the counter's values `onward`: those before the condition first fails, and that one.
/// `truth(reached)` is where it holds.
template <class Truth>
std::pair<isl::set, isl::set> follow(const Truth& truth, const isl::set& onward, std::int64_t step,
                                     const isl::id& id) {
  const isl::multi_id own =
      isl::space::unit(onward.ctx()).add_unnamed_tuple(1).multi_id(isl::id_list(id));
  const isl::set holds = truth(onward.subtract(onward)).intersect(onward);
  const isl::set fails = onward.subtract(holds).unbind_params(own);
  const isl::set exits = (step > 0 ? fails.lexmin() : fails.lexmax()).bind(own);
  const isl::map earlier =
      isl::manage((step > 0 ? isl_map_lex_gt : isl_map_lex_lt)(fails.space().release()));
  isl::set iterations = holds;
  // Unless the condition, as i < n does, fails for good and at some point.
  if (!fails.apply(earlier.reverse()).bind(own).is_disjoint(holds) ||
      !holds.project_out_param(id).is_subset(fails.params())) {
    iterations = onward.intersect(exits.unbind_params(own).apply(earlier).bind(own));
  }
  truth(iterations.unite(exits));  // now that it is known where it could wrap
  return {iterations.coalesce(), exits};
}

std::vector<const Syntax*> with(std::vector<const Syntax*> loops, const Syntax& loop) {
  loops.push_back(&loop);
  return loops;
}

}  // namespace

LoopHead read_loop_head(AffineReader& reader, const Syntax& loop, const isl::set& where) {
  LoopHead head = counting_of(reader, loop, where);
  const Syntax& initial = *counter_of(loop).value;
  const int lag = loop.is_countdown ? 1 : 0;  // of the body's counter behind the condition's
  const isl::pw_aff start = reading("the start of the loop", kBoundRemedy, [&] {
                              return reader.value(initial, where);
                            }).add_constant(-lag);

  const isl::ctx ctx = where.ctx();
  const int depth = static_cast<int>(reader.loops.size());
  const isl::pw_aff value = parameter(ctx, counter_parameter(depth));
  const isl::pw_aff travelled = value.sub(start).scale(head.step > 0 ? 1 : -1);
  const isl::pw_aff zero = number(ctx, 0);
  const isl::set onward = where.intersect(travelled.ge_set(zero))
                              .intersect(travelled.mod(std::abs(head.step)).eq_set(zero))
                              .coalesce();
  const Override inside(reader.loops, with(reader.loops, loop));
  const auto truth = [&](const isl::set& reached) {
    return loop.is_countdown ? value.ge_set(zero) : reader.truth(loop[1], reached);
  };
  std::tie(head.iterations, head.exits) = reading("the condition of the loop", kBoundRemedy, [&] {
    return follow(truth, onward, head.step, counter_id(ctx, depth));
  });
  reader.exclude(where.subtract(head.exits.project_out_param(counter_id(ctx, depth))), where,
                 loop[1], "the loop never ends; give it a bound");
  if (head.counter->type.is_unsigned || head.counter->type.bits < 32) {
    reading("the loop counter", "give it a signed type of 32 bits or more", [&] {
      reader.assume_fits(value.add_constant(lag), head.counter->type, loop[2], head.exits);
    });
  }
  return head;
}

LoopHead estimate_loop_head(AffineReader& reader, const Syntax& loop, const isl::set& where) try {
  if (loop.kind != Syntax::Kind::for_loop || loop.is_countdown)
    return {.iterations = where, .exits = where};
  LoopHead head = counting_of(reader, loop, where);
  const Syntax& test = loop[1].bare();
  // A counter that steps by one up to a bound of its own type cannot wrap around either.
  const bool stops_in_time = head.step == 1 && test.is(Syntax::Kind::binary, "<") &&
                             test[0].as_variable() == head.counter &&
                             test[0].type.canonical == head.counter->type.canonical;
  const bool may_wrap = head.counter->type.is_unsigned || head.counter->type.bits < 32;
  if (loop[1].assigns(head.counter) || (may_wrap && !stops_in_time))
    return {.iterations = where, .exits = where};

  const isl::pw_aff start = reader.estimate(*counter_of(loop).value, where);
  const isl::pw_aff value =
      parameter(where.ctx(), counter_parameter(static_cast<int>(reader.loops.size())));
  const isl::set onward =
      where.intersect(head.step > 0 ? value.ge_set(start) : value.le_set(start));
  const Override inside(reader.loops, with(reader.loops, loop));
  head.iterations = reader.outcomes(loop[1], onward).holds;
  return head;
} catch (const Refusal&) {
  return {.iterations = where, .exits = where};
}

}  // namespace treadle::loops
