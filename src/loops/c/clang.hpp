// libclang's C interface, made comfortable.
#pragma once

#include <clang-c/Index.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "loops/c/syntax.hpp"

namespace treadle::loops {

/// Frees `text`.
std::string taken(CXString text);

std::string name_of(CXCursor cursor);
std::vector<CXCursor> children_of(CXCursor cursor);
std::optional<std::int64_t> integer_value_of(CXCursor cursor);
Type type_from(CXType type);

/// Of a variable or a function, by any spelling, such as `cleanup` or `weak`.
bool has_attribute(CXCursor declaration, const std::string& name);

/// Where a token stands in the file, or where the macro does that it comes from.
std::size_t expanded_at(CXSourceLocation location);

struct Token {
  std::string text;
  CXTokenKind kind;
  CXSourceLocation location;
  Span span;
};

std::vector<Token> tokens_in(CXTranslationUnit unit, CXSourceRange range);

}  // namespace treadle::loops
