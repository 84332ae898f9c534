// How the Slicer writes code whose value it does not need: just its notes, its stores to the
// variables that are kept, and what decides whether those happen.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "loops/c/library.hpp"
#include "loops/c/spelling.hpp"
#include "loops/inspect/slicer.hpp"
#include "loops/override.hpp"

namespace treadle::loops {
namespace {

bool is_assertion(const Syntax& code) {
  return code.is_choice() && is_abort(code.children.back().bare()) &&
         code.children.back().bare().word.starts_with("__assert");
}

bool has_floating_point(const Syntax& code) {
  return code.has([](const Syntax& node) { return node.type.kind == Type::Kind::floating; });
}

}  // namespace

/// The jumps that could skip these lines are needed too.
Lines Slicer::written(Lines lines) {
  if (!lines.empty()) kept_jumps_.insert(draft_.pending_jumps.begin(), draft_.pending_jumps.end());
  return lines;
}

/// Those from `first` on have reached their target.
void Slicer::forget_jumps(std::size_t first, std::string_view name) {
  std::vector<const Syntax*>& jumps = draft_.pending_jumps;
  const auto is_it = [&](const Syntax* jump) { return jump->word == name; };
  jumps.erase(std::remove_if(jumps.begin() + static_cast<int>(first), jumps.end(), is_it),
              jumps.end());
}

Lines Slicer::effects_of_children(const Syntax& code) {
  Lines lines;
  for (const Syntax& child : code.children) lines += effects(child);
  return lines;
}

Lines Slicer::effects_of_place(const Syntax& place) {
  const Override steadily(is_linear_, true);
  if (noted_subscripts_.contains(&place)) return written({"(void)" + noted_subscript(place) + ';'});
  if (noted_places_.contains(&place)) return written({"(void)&" + address(place) + ';'});
  const Override no_longer(is_linear_, false);
  return place.callee ? inlined(place, {}) : effects_of_children(place);
}

Lines Slicer::definition(const Variable& variable, const Syntax& initial) {
  if (!kept_.contains(&variable)) return effects(initial);
  take_risk();
  const std::string name = name_of(&variable);
  if (!aliases_.contains(&variable))
    return written({name + " = " + as_operand(value(initial)) + ';'});
  return written({fmt::format("{0} = (__typeof__({0}))&{1};", name, address(initial))});
}

/// The first child decides whether the others run.
Lines Slicer::choice(const Syntax& code) {
  const std::size_t earlier_jumps = draft_.pending_jumps.size();
  const std::vector<Abort> earlier_aborts = draft_.pending_aborts;
  const int risks = draft_.risks;
  Lines first = effects(code[1]);
  const std::vector<const Syntax*> jumps_of_first = draft_.pending_jumps;
  draft_.pending_jumps.resize(earlier_jumps);
  const Lines second = code.children.size() > 2 ? effects(code[2]) : Lines();
  draft_.pending_jumps.insert(draft_.pending_jumps.end(),
                              jumps_of_first.begin() + static_cast<int>(earlier_jumps),
                              jumps_of_first.end());
  for (Abort& abort : std::span(draft_.pending_aborts).subspan(earlier_aborts.size())) {
    if (!abort.test) abort.test = &code[0];
  }
  const Override before_the_arms(draft_.pending_aborts, earlier_aborts);
  // Noting somewhat more costs less than such a test.
  const bool needs_no_test = risks == draft_.risks && has_floating_point(code[0]);
  if ((first.empty() && second.empty()) || needs_no_test) {
    Lines lines = effects(code[0]);
    return (lines += first) += second;
  }
  draft_.has_tests = true;
  const std::string test = as_operand(value(code[0]));
  first = braced(fmt::format("if ({}{})", code.word == "||" ? "!" : "", test), first);
  return second.empty() ? first : with_else(first, second);
}

Lines Slicer::switched(const Syntax& code) {
  const std::size_t earlier_jumps = draft_.pending_jumps.size();
  const Lines cases = effects(code[1]);
  forget_jumps(earlier_jumps, "break");
  if (std::ranges::all_of(cases, [](const std::string& line) { return line.ends_with(":;"); }))
    return effects(code[0]);
  ++draft_.risks;
  return braced(fmt::format("switch ({})", value(code[0])), cases);
}

Lines Slicer::jumped(const Syntax& code) {
  Lines lines;
  const Exit exit = code.word == "return" ? draft_.exits.back() : Exit();
  if (exit.result && !code.children.empty()) {
    const std::string name = name_of(exit.result);
    lines = written({exit.is_address
                         ? fmt::format("{0} = (__typeof__({0}))&{1};", name, address(code[0]))
                         : name + " = " + as_operand(value(code[0])) + ';'});
  } else {
    lines = effects_of_children(code);
  }
  if (kept_jumps_.contains(&code)) {
    ++draft_.risks;
    lines += written({exit.label.empty() ? code.word + ';' : "goto " + exit.label + ';'});
  }
  draft_.pending_jumps.push_back(&code);
  return lines;
}

Lines Slicer::inlined(const Syntax& call, const Exit& exit) {
  Lines lines;
  for (std::size_t k = 0; k < call.children.size(); ++k)
    lines += definition(*call.callee->parameters[k], call[k]);
  const std::size_t earlier_jumps = draft_.pending_jumps.size();
  const std::string label = fmt::format("tl_return{}", draft_.labels++);
  draft_.exits.push_back({label, exit.result, exit.is_address});
  lines += effects(call.callee->body);
  draft_.exits.pop_back();
  forget_jumps(earlier_jumps, "return");
  return names_in(joined(lines, "", " ")).contains(label) ? with_label(label, lines) : lines;
}

Lines Slicer::memory_call(const Syntax& call) {
  if (kept_.contains(owner_of(call)))
    throw Refusal{call.span.begin, "that depends on what " + call.word + " copies"};
  Lines lines;
  for (auto [each, end] = accesses_.equal_range(&call); each != end; ++each) {
    const Access& access = *each->second.second;
    if (!wanted_.contains(access.array)) continue;
    if (std::ranges::any_of(call.children, has_effects))
      throw Refusal{call.span.begin, "the arguments of " + call.word + " have side effects"};
    const Note note = note_for(call, access.array, "long", false);
    const std::string first = "(long)" + as_operand(value(call[access.writes ? 0 : 1]));
    const std::string bytes = "(long)" + as_operand(value(call[2]));
    lines += braced(fmt::format("if ({} > 0)", bytes),
                    {fmt::format("(void)TL_NOTE(long, {}, {}, {});", note.least, note.most, first),
                     fmt::format("(void)TL_NOTE(long, {}, {}, {} + {});", note.least, note.most,
                                 first, bytes)});
  }
  return written(lines += effects_of_children(call));
}

Lines Slicer::effects(const Syntax& code) {
  using enum Syntax::Kind;
  const Override curved(is_linear_, false);
  if (code.kind == size) return {};
  if (is_abort(code)) return aborted(code);
  if (code.is_place()) return effects_of_place(code);
  if (code.callee) return inlined(code, {});
  if (is_memory_call(code)) return memory_call(code);
  if (code.is_loop()) return loop(code);
  if (is_assertion(code)) {
    const Lines lines = choice(code);
    return lines.empty() ? lines : braced("if (tl_asserts)", lines);
  }
  if (code.is_choice()) return choice(code);
  switch (code.kind) {
    case assignment:
      return kept_.contains(owner_of(code[0])) ? written({value(code) + ';'})
                                               : effects_of_children(code);
    case declaration:
      return code.children.empty() ? Lines() : definition(*code.variable, code[0]);
    case selection:
      return switched(code);
    case case_label: {
      if (code.children.size() > 2) throw Refusal{code.span.begin, "a case has a range"};
      Lines lines{code.word + (code.children.size() > 1 ? ' ' + value(code[0]) : "") + ":;"};
      return lines += effects(code.children.back());
    }
    case jump:
      return jumped(code);
    default:
      return effects_of_children(code);
  }
}

}  // namespace treadle::loops
