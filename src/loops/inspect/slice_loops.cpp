// How the Slicer writes loops, most of which need not run as they stand.
#include <fmt/core.h>

#include <algorithm>

#include "loops/c/spelling.hpp"
#include "loops/inspect/slicer.hpp"
#include "loops/override.hpp"

namespace treadle::loops {
namespace {

/// The bound of `for (k = first; k < bound; k++)`, also with `<=`. Else null.
const Syntax* bound_of(const Syntax& loop) {
  using enum Syntax::Kind;
  const Variable* counter = definition_in(loop[0].bare()).variable;
  if (loop.kind != for_loop || !counter || loop[3].assigns(counter)) return nullptr;
  const Syntax& test = loop[1].bare();
  const bool counts =
      loop[2].bare().is(assignment, "++") && loop[2].bare()[0].as_variable() == counter &&
      (test.is(binary, "<") || test.is(binary, "<=")) && test[0].as_variable() == counter &&
      test[0].type.is_integer() && test[0].type.is_unsigned == counter->type.is_unsigned;
  return counts && !test.assigns(counter) ? &test[1] : nullptr;
}

/// For the first and the last value of the counter, which lie in `run`_first and before `run`_end.
Lines at_both_ends(const std::string& counter, const std::string& type, const std::string& run,
                   const Lines& body) {
  Lines lines{fmt::format("const {0} {1} = ({0})(tl_is_last ? {2}_end - 1 : {2}_first);", type,
                          counter, run),
              fmt::format("(void){};", counter)};
  return braced(
      fmt::format("for (int tl_is_last = 0; tl_is_last < 2 && {0}_first < {0}_end; tl_is_last++)",
                  run),
      lines += body);
}

}  // namespace

/// The same for all its values. A note of the counter itself still needs only the ends.
Lines Slicer::on_vector_lanes(const std::string& counter, const std::string& type,
                              const std::string& run, Lines body) const {
  Lines ends;
  std::string clauses;
  for (const auto& [site, note] : draft_.notes) {
    const std::string plain =
        fmt::format("TL_NOTE({}, {}, {}, {})", note.type, note.least, note.most, counter);
    if (wanted_.at(note.array) == Purpose::reach &&
        joined(body, "", " ").find(plain) != std::string::npos) {
      ends.push_back("(void)" + plain + ';');
      for (std::string& line : body) {
        for (auto at = line.find(plain); at != std::string::npos; at = line.find(plain))
          line.replace(at, plain.size(), counter);
      }
    }
    if (names_in(joined(body, "", " ")).contains(note.least))
      clauses += fmt::format(" reduction(min : {}) reduction(max : {})", note.least, note.most);
  }
  Lines lines = ends.empty() ? ends : at_both_ends(counter, type, run, ends);
  lines.push_back("#pragma omp simd" + clauses);
  return lines += braced(fmt::format("for ({0} {1} = ({0}){2}_first; {1} < ({0}){2}_end; {1}++)",
                                     type, counter, run),
                         body);
}

/// Of a loop that only notes. If all is linear in its counter, its first and last iterations do. If
/// it uses nothing else, it waits to be joined with its next run, as the rows of a sparse matrix
/// can.
std::optional<Lines> Slicer::shortened(const Syntax& loop, const Lines& body, bool is_linear) {
  const auto [variable, start] = definition_in(loop[0].bare());
  const std::string counter = name_of(variable);
  const Names used = names_in(joined(body, "", " "));
  const auto is_another = [&](const auto& entry) {
    return entry.second != counter && used.contains(entry.second);
  };
  const auto has_stretches = [](const auto& entry) { return entry.second == Purpose::stretches; };
  const auto is_of_a_run = [](const std::string& name) { return name.starts_with("tl_run"); };
  const bool may_wait = !is_in_expression_ && std::ranges::none_of(kept_, is_another) &&
                        std::ranges::none_of(wanted_, has_stretches) &&
                        std::ranges::none_of(used, is_of_a_run) &&
                        !has_any(used, {"break", "continue", "goto"});
  if (!is_linear && !may_wait) return std::nullopt;
  const std::string first = value(*start);
  const std::string bound = value(*bound_of(loop));
  if (names_in(bound).contains(counter)) return std::nullopt;
  const std::string& type = variable->type.canonical;
  Lines lines{fmt::format("const long {0}_first = ({1}){2}, {0}_end = (long){3}{4};", counter, type,
                          as_operand(first), as_operand(bound),
                          loop[1].bare().word == "<" ? "" : " + 1")};
  if (!may_wait) return braced("", lines += at_both_ends(counter, type, counter, body));

  const std::string run = fmt::format("tl_run{}", draft_.labels++);
  Lines whole_run = is_linear ? at_both_ends(counter, type, run, body)
                              : on_vector_lanes(counter, type, run, body);
  draft_.slice.variables.push_back(fmt::format("long {0}_first = 0, {0}_end = 0;", run));
  draft_.slice.after_block += whole_run;
  Lines join = braced(fmt::format("if ({}_first != {}_end)", counter, run),
                      whole_run += {fmt::format("{}_first = {}_first;", run, counter)});
  join += {fmt::format("{}_end = {}_end;", run, counter)};
  return braced("", lines += braced(fmt::format("if ({0}_first < {0}_end)", counter), join));
}

Lines Slicer::loop(const Syntax& code) {
  const std::size_t earlier_jumps = draft_.pending_jumps.size();
  const std::vector<Abort> earlier_aborts = draft_.pending_aborts;
  const int changes = draft_.changes;
  const Names curved = std::exchange(draft_.curved, {});
  const Lines body = effects(code[3]);
  const Variable* counter =
      code.kind == Syntax::Kind::for_loop ? definition_in(code[0].bare()).variable : nullptr;
  const bool is_linear =
      counter != nullptr && !(kept_.contains(counter) && draft_.curved.contains(name_of(counter)));
  draft_.curved.insert(curved.begin(), curved.end());
  forget_jumps(earlier_jumps, "continue");

  // Other loops may need the same counter, and then this one need not keep it.
  const bool only_counts = bound_of(code) != nullptr && !used_outside_.contains(counter);
  // A loop that does not just count may never end if an assertion in it fails.
  if (!only_counts && !body.empty()) take_risk();
  const Override before_the_body(draft_.pending_aborts, earlier_aborts);
  Lines lines;
  if (only_counts && body.empty() && effects(code[1]).empty()) {
    lines = effects(*definition_in(code[0].bare()).value);
  } else if (!body.empty() || !effects(code[1]).empty() || !effects(code[2]).empty()) {
    written({""});
    ++draft_.risks;
    const bool may_shorten =
        only_counts && changes == draft_.changes && !code[3].is_left_by("break");
    const std::optional<Lines> shorter =
        may_shorten ? shortened(code, body, is_linear) : std::nullopt;
    const int in_body = draft_.changes;
    lines = shorter ? *shorter : whole_loop(code, body);
    if (only_counts) draft_.changes = in_body;
  } else {
    lines = effects(code[0]);
  }
  forget_jumps(earlier_jumps, "break");
  return lines;
}

Lines Slicer::whole_loop(const Syntax& code, const Lines& body) {
  const std::string test = code[1].is_empty() ? "1" : value(code[1]);
  if (code.word == "a do loop") {
    Lines lines = braced("do", body);
    lines.back() += " while (" + test + ");";
    return lines;
  }
  const Override inside(is_in_expression_, true);
  const std::string step = code.is_countdown ? "" : joined(effects(code[2]), "", " ");
  Lines lines = effects(code[0]);
  return lines +=
         braced(fmt::format("for (; {}; __extension__({{ {} (void)0; }}))", test, step), body);
}

}  // namespace treadle::loops
