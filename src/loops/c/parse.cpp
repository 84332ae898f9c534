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
#include "loops/c/types.hpp"

namespace treadle::loops {
namespace {

using ClangIndex = std::unique_ptr<void, void (*)(CXIndex)>;
using ClangUnit = std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)>;

ClangUnit compile_unit(CXIndex index, const Source& source, const std::vector<std::string>& flags) {
  // Old C that compilers still accept is no reason to stop.
  std::vector<const char*> arguments{"-xc", "-w", "-Wno-implicit-function-declaration",
                                     "-Wno-implicit-int", "-Wno-int-conversion"};
  if (is_cxx(source, flags)) arguments = {"-xc++", "-w", kDefaultCxx};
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

bool is_function(CXCursor cursor) {
  return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
         cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_FunctionTemplate;
}

struct Found {
  CXCursor function;
  CXCursor outermost;  // the class that it is defined in, or itself
  bool is_template = false;
};

/// The functions that are defined in `file`, also those in namespaces and classes.
void find_functions(CXCursor scope, CXFile file, const Found& around, std::vector<Found>& found) {
  for (const CXCursor cursor : children_of(scope)) {
    CXFile own = nullptr;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &own, nullptr, nullptr, nullptr);
    if (clang_File_isEqual(own, file) == 0 || clang_isDeclaration(cursor.kind) == 0) continue;
    const bool is_open = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec;
    const CXCursorKind owner = clang_getCursorSemanticParent(cursor).kind;
    const Found here{cursor, is_null(around.outermost) && !is_open ? cursor : around.outermost,
                     around.is_template || cursor.kind == CXCursor_FunctionTemplate ||
                         owner == CXCursor_ClassTemplate ||
                         owner == CXCursor_ClassTemplatePartialSpecialization};
    if (!is_function(cursor)) {
      find_functions(cursor, file, here, found);
    } else if (std::ranges::count(children_of(cursor), CXCursor_CompoundStmt, &CXCursor::kind) >
               0) {
      found.push_back(here);
    }
  }
}

bool has_for_or_while(const FileText& file, const Macros& macros, Span function) {
  return has_any(macros.reach(texts_of(file.code_in(function))), {"for", "while"});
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
    variable.is_copied |= hidden.reads.contains(variable.name) || hidden.reads.contains("##");
  }
}

Function read_function(const Found& found, const Preprocessor& preprocessor, TreeBuilder& builder,
                       TranslationUnit& unit) {
  const CXCursor cursor = found.function;
  if (found.is_template) {
    throw Refusal{preprocessor.span_of(cursor).begin,
                  "it is a template, whose types are not known; move the loop into a function "
                  "that is none"};
  }
  const std::size_t first_variable = unit.variables.size();
  Function function{qualified_name_of(cursor), builder.body_of(cursor)};
  narrow_to_arguments(function.body, unit.source);
  function.hidden = hidden_text_in(*unit.text, unit.macros, unit.pragmas, function.body.span);
  mark_hidden_uses(function.hidden, unit.variables, first_variable);
  function.reliances = reliances_of(cursor, preprocessor);
  function.local_types = local_types_of(cursor, preprocessor);
  if (cursor.kind != CXCursor_FunctionDecl)
    function.owner =
        type_from(clang_getCursorType(clang_getCursorSemanticParent(cursor))).canonical;
  function.outer_end = preprocessor.span_of(found.outermost).end;
  return function;
}

bool is_chosen(const FunctionFilter& filter, CXCursor function, Span span,
               const TranslationUnit& unit) {
  if (filter.is_all) return has_for_or_while(*unit.text, unit.macros, span);
  if (!filter.function.empty())
    return name_of(function) == filter.function || qualified_name_of(function) == filter.function;
  return std::ranges::any_of(unit.regions, [&](Span region) { return span.contains(region); });
}

}  // namespace

bool is_cxx(const Source& source, const std::vector<std::string>& flags) {
  std::string language;
  for (const std::string& flag : flags) {
    if (flag.starts_with("-x")) language = flag;
  }
  if (!language.empty()) return language == "-xc++";
  const Names endings{".cpp", ".cc", ".cxx", ".c++", ".C", ".hpp", ".hh"};
  return endings.contains(std::filesystem::path(source.name).extension());
}

std::unique_ptr<TranslationUnit> parse_c(Source source, const std::vector<std::string>& flags,
                                         const FunctionFilter& filter) {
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
  result->is_cxx = is_cxx(result->source, flags);
  result->watches_float_exceptions =
      watches_float_exceptions(*result->text, result->macros, result->pragmas);
  std::vector<Found> all;
  find_functions(clang_getTranslationUnitCursor(unit.get()), file,
                 {clang_getNullCursor(), clang_getNullCursor()}, all);
  std::multimap<std::string, Span> spans;
  for (const Found& found : all)
    spans.emplace(name_of(found.function), preprocessor.span_of(found.function));
  const Names watched = called_before_errno_is_read(spans, *result->text, result->macros);
  const OriginFinder origins(unit.get(), preprocessor);
  TreeBuilder builder(preprocessor, origins, *result);
  for (const Found& found : all) {
    const Span span = preprocessor.span_of(found.function);
    if (!is_chosen(filter, found.function, span, *result)) continue;
    try {
      result->functions.push_back(read_function(found, preprocessor, builder, *result));
      result->functions.back().errno_matters_until =
          watched.contains(name_of(found.function))
              ? span.end
              : last_read_of_errno(result->text->code_in(span), result->macros);
    } catch (const Refusal& refusal) {
      result->unread.emplace(qualified_name_of(found.function), refusal);
    }
  }
  return result;
}

void check_syntax(const Source& source, const std::vector<std::string>& flags) {
  const ClangIndex index(clang_createIndex(0, 0), clang_disposeIndex);
  compile_unit(index.get(), source, flags);
}

}  // namespace treadle::loops
