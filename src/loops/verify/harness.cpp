#include "loops/verify/harness.hpp"

#include <fmt/core.h>

#include "loops/verify/trial.hpp"

namespace treadle::loops {
namespace {

/// That of a method runs as a method of a derived class, on an object of zeros.
Lines function_around(const Nest& nest, const Lines& body) {
  const std::string head =
      (nest.unit->is_cxx ? "extern \"C\" " : "") + std::string("int tl_trial(int tl_version)");
  if (nest.function->owner.empty()) return braced(head, body);
  Lines lines = braced("struct tl_object : " + nest.function->owner,
                       braced("int tl_run(int tl_version)", body));
  lines.back() += ';';
  return lines += braced(
             head,
             {"return ((tl_object *)tl_allocate(0, 1, sizeof(tl_object)))->tl_run(tl_version);"});
}

std::string directives_in(const TranslationUnit& unit, Span span) {
  std::string text = "\n";
  for (const Directive& directive : unit.text->directives) {
    if (span.contains(directive.span) && !directive.is("pragma"))
      text.append(unit.source[directive.span]) += '\n';
  }
  return text;
}

}  // namespace

std::string harness_for(const Nest& nest, const Replacement& replacement, bool may_round) {
  const Source& source = nest.unit->source;
  const Span body = nest.function->body.span;
  Lines versions = braced("if (tl_version == 0)", {std::string(source[nest.span])});
  versions +=
      braced("if (tl_version == 1)", {replacement.text(Variant::at_any_size, {"tl_enter();"})});
  versions += braced("if (tl_version == 2)", {replacement.text(Variant::reversed)});

  // The macros that the function defines stay in force, and those that the harness undefines
  // return.
  std::string saving;
  std::string restoring;
  const TrialWriter writer(nest, replacement.guard(), versions);
  Lines trial = writer.globals();
  trial.push_back(fmt::format("const int tl_may_round = {:d};", may_round));
  trial += function_around(nest, writer.body());
  for (const std::string& line : trial) {
    const std::size_t undef = line.find("#undef ");
    if (undef == std::string::npos || line.find('\n') != std::string::npos) continue;
    saving += fmt::format("#pragma push_macro(\"{}\")\n", line.substr(undef + 7));
    restoring += fmt::format("#pragma pop_macro(\"{}\")\n", line.substr(undef + 7));
  }
  const std::string text = fmt::format("\n#include \"tl_harness.h\"\n{}{}\n{}", saving,
                                       joined(trial, "", "\n"), restoring);
  if (nest.unit->is_cxx) {
    const std::size_t end = nest.function->outer_end;
    return fmt::format("{};{}{}", source[{0, end}], text, source[{end, source.text.size()}]);
  }
  return fmt::format("{}{{}}{}{}{}{}", source[{0, body.begin}],
                     directives_in(*nest.unit, {body.begin, nest.span.begin}), text,
                     directives_in(*nest.unit, {nest.span.end, body.end}),
                     source[{body.end, source.text.size()}]);
}

}  // namespace treadle::loops
