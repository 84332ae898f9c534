#include "loops/emit/preamble.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "loops/emit/expressions.hpp"
#include "loops/emit/pragmas.hpp"

namespace treadle::loops {
namespace {

constexpr const char* kSameBranches = "TL_SAME_BRANCHES";

std::string name_of_copy(const Macro& macro) {
  return "TL_OLD_" + macro.name;
}

/// Its own parameters, but for those that it pastes, which a name might not suit.
std::string arguments_for(const Macro& macro) {
  Names pasted;
  for (std::size_t k = 1; k + 1 < macro.body.size(); ++k) {
    if (macro.body[k].text == "##") pasted.insert({macro.body[k - 1].text, macro.body[k + 1].text});
  }
  std::string text;
  for (const Word& word : macro.parameters) {
    const bool is_name = !names_in(word.text).empty();
    if (word.text == "..." || (is_name && pasted.contains(word.text))) continue;
    text += word.text == "," ? ", " : word.text;
  }
  return text;
}

Lines definition_of_branches(const Names& conditions) {
  return {fmt::format("#if {}", fmt::join(conditions, " && ")),
          fmt::format("#define {} 1", kSameBranches), "#else",
          fmt::format("#define {} 0", kSameBranches), "#endif"};
}

/// The words of an OpenMP pragma are expanded like any others.
Lines with_shielded_pragmas(const Nest& nest, const Lines& code) {
  Lines lines;
  for (const std::string& line : code) {
    const std::size_t start = std::min(line.find_first_not_of(' '), line.size());
    const std::string indentation = line.substr(0, start);
    const Names hidden = line.substr(start).starts_with("#pragma omp")
                             ? macros_of_openmp_words(nest, line)
                             : Names();
    for (const std::string& name : hidden)
      lines += {fmt::format("{}#pragma push_macro(\"{}\")", indentation, name), "#undef " + name};
    lines.push_back(line);
    for (const std::string& name : hidden)
      lines.push_back(fmt::format("{}#pragma pop_macro(\"{}\")", indentation, name));
  }
  return lines;
}

/// The sum of a scalar may run in an element only if that is as precise.
std::string check_of_accumulator(const Nest& nest, const Array& scalar) {
  const Array& array = nest.arrays[nest.statements[scalar.stored_by].accesses.back().array];
  std::string element = array.name;
  for (int k = 0; k < array.rank - std::ssize(array.row_lengths); ++k) element += "[0]";
  return fmt::format("sizeof({}) == sizeof {}", type_text_of(nest, *scalar.root), element);
}

}  // namespace

std::vector<std::string> checks_of_premises(const Nest& nest) {
  std::vector<std::string> checks;
  if (!nest.premises.conditions.empty()) checks.emplace_back(kSameBranches);
  for (const Macro* macro : nest.premises.macros) {
    checks.push_back(fmt::format("TL_SAME({0}{2}, {1}{2})", macro->name, name_of_copy(*macro),
                                 arguments_for(*macro)));
  }
  // The new bounds take a macro for one integer, which `1 << 20` is not.
  for (const auto& [name, ignored] : nest.parameters) {
    const Macro* macro = nest.unit->macros.in_force(name, nest.span.begin);
    if (macro != nullptr && macro->is_users) checks.push_back(fmt::format("TL_IS_WHOLE({})", name));
  }
  for (const std::string& type : nest.premises.floating_types)
    checks.push_back(fmt::format("TL_IS_FLOATING({})", type));
  for (const Array& array : nest.arrays) {
    if (array.stored_by != kNone && nest.premises.has_open_types)
      checks.push_back(check_of_accumulator(nest, array));
  }
  return checks;
}

std::string check_of_rounding() {
  return R"(__extension__({
    volatile double tl_tiny = __DBL_MIN__;
    const int tl_mode = TL_ROUNDING(tl_tiny);
    int tl_alike = 1;
    #pragma omp parallel reduction(& : tl_alike)
    tl_alike &= TL_ROUNDING(tl_tiny) == tl_mode;
    tl_alike;
}))";
}

Lines with_macros(const Nest& nest, const Lines& code) {
  std::vector<HelperMacro> helpers = helpers_in(joined(code, "", "\n"));
  for (const Macro* macro : nest.premises.macros) {
    helpers.push_back(
        {name_of_copy(*macro),
         spelled(macro->parameters) + (macro->body.empty() ? "" : " ") + spelled(macro->body)});
  }
  Lines before;
  Lines after;
  for (const HelperMacro& macro : helpers) {
    if (nest.unit->macros.in_force(macro.name, nest.span.begin))
      throw Refusal{nest.span.begin, "the new code needs the name of the macro " + macro.name};
    before.push_back("#define " + macro.name + macro.definition);
    after.push_back("#undef " + macro.name);
  }
  if (!nest.premises.conditions.empty()) {
    before += definition_of_branches(nest.premises.conditions);
    after.push_back(fmt::format("#undef {}", kSameBranches));
  }
  return (before += with_shielded_pragmas(nest, code)) += after;
}

}  // namespace treadle::loops
