#include "loops/c/parse.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include <treadle/core/error.hpp>

#include "loops/c/arguments.hpp"
#include "loops/c/omp_header.hpp"
#include "loops/c/reliance.hpp"
#include "loops/c/thread_state.hpp"
#include "loops/c/tree_builder.hpp"

namespace treadle::loops {
namespace {

using ClangIndex = std::unique_ptr<void, void (*)(CXIndex)>;
using ClangUnit = std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)>;

ClangUnit compile_unit(CXIndex index, const Source& source, const std::vector<std::string>& flags) {
  // Old C that compilers still accept is no reason to stop.
  std::vector<const char*> arguments{"-xc", "-w", "-Wno-implicit-function-declaration",
                                     "-Wno-implicit-int", "-Wno-int-conversion"};
  // The new file is compiled with OpenMP. Clang's -fopenmp would hide the code under each pragma.
  arguments.insert(arguments.end(), {"-D_OPENMP=201511", "-idirafter", "/treadle-loops"});
  for (const std::string& flag : flags) arguments.push_back(flag.c_str());
  std::array<CXUnsavedFile, 2> files{
      {{source.name.c_str(), source.text.data(), source.text.size()},
       {"/treadle-loops/omp.h", kOmpHeader, std::strlen(kOmpHeader)}}};
  ClangUnit unit(
      clang_parseTranslationUnit(index, source.name.c_str(), arguments.data(),
                                 static_cast<int>(arguments.size()), files.data(), files.size(),
                                 CXTranslationUnit_DetailedPreprocessingRecord),
      clang_disposeTranslationUnit);
  if (!unit) throw Error(fmt::format("{}: libclang cannot read it", source.name));
  for (unsigned k = 0; k < clang_getNumDiagnostics(unit.get()); ++k) {
    const std::unique_ptr<void, void (*)(CXDiagnostic)> diagnostic(
        clang_getDiagnostic(unit.get(), k), clang_disposeDiagnostic);
    if (clang_getDiagnosticSeverity(diagnostic.get()) < CXDiagnostic_Error) continue;
    throw Error(taken(clang_formatDiagnostic(
        diagnostic.get(), CXDiagnostic_DisplaySourceLocation | CXDiagnostic_DisplayColumn)));
  }
  return unit;
}

bool is_defined_in(CXCursor cursor, CXFile wanted) {
  CXFile file = nullptr;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, nullptr);
  return cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) != 0 &&
         clang_File_isEqual(file, wanted) != 0;
}

/// Hidden text counts as if it ran, for the variables from `first` on.
void mark_hidden_uses(const HiddenText& hidden, std::deque<Variable>& variables,
                      std::size_t first) {
  for (std::size_t k = first; k < variables.size(); ++k) {
    Variable& variable = variables[k];
    if (variable.is_static) continue;
    const auto may_name = [&](const Names& names) {
      return names.contains(variable.name) || names.contains("##");
    };
    variable.is_assigned |= may_name(hidden.assigned);
    variable.is_address_taken |= may_name(hidden.addressed);
  }
}

Function read_function(CXCursor cursor, const Preprocessor& preprocessor, TreeBuilder& builder,
                       TranslationUnit& unit) try {
  const std::size_t first_variable = unit.variables.size();
  Function function{name_of(cursor), builder.body_of(cursor)};
  narrow_to_arguments(function.body, unit.source);
  function.hidden = hidden_text_in(*unit.text, unit.macros, unit.pragmas, function.body.span);
  mark_hidden_uses(function.hidden, unit.variables, first_variable);
  function.reliances = reliances_of(cursor, preprocessor);
  function.local_types = local_types_of(cursor, preprocessor);
  return function;
} catch (const Refusal& refusal) {
  const Place place = unit.source.place_of(refusal.offset);
  throw Error(
      fmt::format("{}:{}:{}: {}", unit.source.name, place.line, place.column, refusal.reason));
}

}  // namespace

std::unique_ptr<TranslationUnit> parse_c(Source source, const std::vector<std::string>& flags,
                                         const std::string& function) {
  const ClangIndex index(clang_createIndex(0, 0), clang_disposeIndex);
  const ClangUnit unit = compile_unit(index.get(), source, flags);
  CXFile file = clang_getFile(unit.get(), source.name.c_str());
  const Preprocessor preprocessor(unit.get(), source);
  auto result = std::make_unique<TranslationUnit>(
      TranslationUnit{.source = std::move(source),
                      .text = preprocessor.text,
                      .headers = preprocessor.headers,
                      .regions = preprocessor.regions,
                      .comments = preprocessor.comments,
                      .pragmas = pragmas_in(*preprocessor.text, preprocessor.macros),
                      .macros = preprocessor.macros});
  result->watches_float_exceptions =
      watches_float_exceptions(*result->text, result->macros, result->pragmas);
  std::map<std::string, Span> spans;
  TreeBuilder builder(preprocessor, result->variables);
  for (const CXCursor cursor : children_of(clang_getTranslationUnitCursor(unit.get()))) {
    if (!is_defined_in(cursor, file)) continue;
    const Span span = preprocessor.span_of(cursor);
    spans.emplace(name_of(cursor), span);
    const auto is_inside = [&](Span region) { return span.contains(region); };
    if (function.empty() ? std::ranges::none_of(result->regions, is_inside)
                         : name_of(cursor) != function) {
      continue;
    }
    result->functions.push_back(read_function(cursor, preprocessor, builder, *result));
  }
  for (Function& each : result->functions)
    each.errno_matters_until = errno_matters_until(each.name, spans, *result->text, result->macros);
  return result;
}

}  // namespace treadle::loops
