#include "loops/c/preprocessor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include <treadle/core/error.hpp>

namespace treadle::loops {
namespace {

constexpr int kDeepestMacros = 4;

std::vector<Word> without_comments(const std::vector<Token>& tokens) {
  std::vector<Word> words;
  for (const Token& token : tokens) {
    if (token.kind != CXToken_Comment)
      words.push_back({token.text, token.span, token.kind == CXToken_Identifier});
  }
  return words;
}

CXFile file_at(CXSourceLocation location) {
  CXFile file = nullptr;
  clang_getExpansionLocation(location, &file, nullptr, nullptr, nullptr);
  return file;
}

std::vector<Span> skipped_spans(CXTranslationUnit unit, CXFile file) {
  CXSourceRangeList* list = clang_getSkippedRanges(unit, file);
  std::vector<Span> spans;
  for (const CXSourceRange range : std::span(list->ranges, list->count)) {
    spans.push_back(
        {expanded_at(clang_getRangeStart(range)), expanded_at(clang_getRangeEnd(range))});
  }
  clang_disposeSourceRangeList(list);
  return spans;
}

}  // namespace

Preprocessor::Preprocessor(CXTranslationUnit unit, const Source& source)
    : unit_(unit), file_(clang_getFile(unit, source.name.c_str())) {
  read_files();
  for (const CXCursor cursor : children_of(clang_getTranslationUnitCursor(unit))) {
    if (cursor.kind == CXCursor_MacroDefinition) note_definition(cursor);
    const CXSourceLocation start = clang_getCursorLocation(cursor);
    if (cursor.kind == CXCursor_MacroExpansion && clang_Location_isFromMainFile(start) != 0) {
      const std::size_t end = expanded_at(clang_getRangeEnd(clang_getCursorExtent(cursor)));
      invocations_.emplace(expanded_at(start), Invocation{end, clang_getCursorReferenced(cursor)});
    }
  }
  for (const auto& [file, contents] : texts_) macros.read(*contents);
  for (const auto& [file, contents] : texts_) {
    for (Pragma& pragma : pragmas_in(*contents, macros)) {
      if (pragma.words.contains("threadprivate")) thread_privates.merge(pragma.words);
    }
  }
  for (const auto& [file, contents] : texts_) {
    for (const Word& word : contents->code) {
      if (word.is_skipped) skipped_words.insert(word.text);
      if (!macros.is_settable(word.text)) continue;
      const Words rest = contents->code_in({word.span.begin, std::string::npos});
      skipped_words.merge(texts_of(invocation_at(rest)));
    }
  }
  skipped_words = macros.reach(skipped_words);
  find_regions(source);
}

Preprocessor::Spelling Preprocessor::spelling_of(CXSourceLocation location) {
  Spelling spelling;
  clang_getSpellingLocation(location, &spelling.first, nullptr, nullptr, &spelling.second);
  return spelling;
}

Site Preprocessor::site_of(CXSourceLocation location) const {
  CXFile file = file_at(location);
  if (!file) return {};
  const auto included = included_at_.find(file);
  return (included == included_at_.end() ? Site() : included->second).inside(expanded_at(location));
}

void Preprocessor::note_definition(CXCursor definition) {
  const std::string name = name_of(definition);
  const CXSourceLocation location = clang_getCursorLocation(definition);
  definitions_.insert_or_assign(name, definition);
  // What `assert` does is the user's choice too.
  const bool is_users = !is_in_system_header(definition) || name == "assert";
  const std::vector<Token> tokens =
      is_users ? tokens_in(unit_, clang_getCursorExtent(definition)) : std::vector<Token>();
  Macro macro(tokens.empty() ? std::vector{Word{name}} : without_comments(tokens),
              site_of(location));
  macro.is_users = !tokens.empty();
  if (macro.parameters.empty() && is_closed_constant(macro.body)) {
    const auto first = std::ranges::find(tokens, macro.body[0].span, &Token::span);
    constants_.emplace(spelling_of(first->location), name);
  }
  macros.define(std::move(macro));
}

void Preprocessor::read_files() {
  const auto note = [](CXFile file, CXSourceLocation* stack, unsigned depth, CXClientData list) {
    Site site;
    while (depth-- > 0) site.offsets.push_back(expanded_at(stack[depth]));
    static_cast<decltype(included_at_)*>(list)->emplace(file, site);
  };
  clang_getInclusions(unit_, note, &included_at_);
  included_at_.erase(file_);
  read_file(file_);
  text = texts_.at(file_);
  for (const auto& [file, ignored] : included_at_) {
    headers.push_back(taken(clang_getFileName(file)));
    if (clang_Location_isInSystemHeader(clang_getLocationForOffset(unit_, file, 0)) == 0)
      read_file(file);
  }
}

void Preprocessor::read_file(CXFile file) {
  std::size_t size = 0;
  const char* bytes = clang_getFileContents(unit_, file, &size);
  std::string blanked(bytes, size);
  const std::vector<Token> tokens =
      tokens_in(unit_, clang_getRange(clang_getLocationForOffset(unit_, file, 0),
                                      clang_getLocationForOffset(unit_, file, size)));
  for (const Token& token : tokens) {
    if (token.kind != CXToken_Comment) continue;
    if (file == file_) comments.push_back(token.span);
    const std::size_t length = token.span.end - token.span.begin;
    blanked.replace(token.span.begin, length, length, ' ');
  }
  const auto contents =
      std::make_shared<FileText>(without_comments(tokens), blanked, skipped_spans(unit_, file));
  if (file != file_) contents->included_at = included_at_.at(file);
  texts_.emplace(file, contents);
}

void Preprocessor::find_regions(const Source& source) {
  const auto fail = [&](std::size_t offset, std::string_view what) {
    const Place place = source.place_of(offset);
    throw Error(fmt::format("{}:{}:{}: {}", source.name, place.line, place.column, what));
  };
  std::vector<Span> open;
  for (const Directive& directive : text->directives) {
    if (directive.is_skipped || !directive.is("pragma")) continue;
    const Span span = directive.span;
    if (spelled(directive.words) == "scop") {
      open.push_back(span);
    } else if (spelled(directive.words) == "endscop") {
      if (open.empty()) fail(span.begin, "#pragma endscop has no #pragma scop");
      if (open.size() > 1) break;
      regions.push_back({open.back().end, span.begin});
      open.clear();
    }
  }
  if (!open.empty()) fail(open.front().begin, "#pragma scop has no #pragma endscop");
}

const FileText* Preprocessor::file_of(CXCursor cursor) const {
  const auto found = texts_.find(file_at(clang_getCursorLocation(cursor)));
  return found == texts_.end() ? nullptr : found->second.get();
}

Span Preprocessor::span_of(CXCursor cursor) const {
  const CXSourceRange extent = clang_getCursorExtent(cursor);
  const CXSourceLocation end = clang_getRangeEnd(extent);
  // Code from another file has no text here but its #include.
  const auto offset_of = [&](CXSourceLocation location) {
    const auto included = included_at_.find(file_at(location));
    return included == included_at_.end() ? expanded_at(location) : included->second.in_main();
  };
  Span span{offset_of(clang_getRangeStart(extent)), offset_of(end)};
  // An end inside a macro's argument is reported as the start of the invocation.
  const auto invocation = invocations_.find(span.end);
  if (invocation != invocations_.end() && spelling_of(end) != Spelling(file_, span.end)) {
    span.end = invocation->second.end;
  }
  span.end = std::max(span.begin, span.end);
  return span;
}

bool Preprocessor::is_one_invocation(Span span) const {
  const auto invocation = invocations_.find(span.begin);
  return invocation != invocations_.end() && invocation->second.end == span.end;
}

bool Preprocessor::joins_tokens(CXCursor definition, int depth) const {
  if (depth == kDeepestMacros) return true;
  const std::string name = name_of(definition);
  return std::ranges::any_of(tokens_in(unit_, clang_getCursorExtent(definition)),
                             [&](const Token& token) {
                               if (token.text.starts_with('#')) return true;
                               const auto inner = definitions_.find(token.text);
                               return token.text != name && inner != definitions_.end() &&
                                      joins_tokens(inner->second, depth + 1);
                             });
}

std::size_t Preprocessor::replaceable_name(CXCursor cursor) const {
  const auto [file, offset] = spelling_of(clang_getCursorLocation(cursor));
  const Span span = span_of(cursor);
  if (file != file_ || !span.contains({offset, offset + 1})) return std::string::npos;
  const auto invocation = invocations_.find(span.begin);
  const bool is_safe =
      invocation == invocations_.end() || !joins_tokens(invocation->second.definition, 0);
  return is_safe ? offset : std::string::npos;
}

std::string Preprocessor::constant_named_by(CXCursor cursor) const {
  const auto found =
      constants_.find(spelling_of(clang_getRangeStart(clang_getCursorExtent(cursor))));
  return found == constants_.end() ? "" : found->second;
}

}  // namespace treadle::loops
