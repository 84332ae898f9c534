// libclang's C interface, made comfortable.
#pragma once

#include <clang-c/Index.h>

#include <cstdint>
#include <functional>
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
std::optional<double> real_value_of(CXCursor cursor);
bool is_null(CXCursor cursor);
bool is_in_system_header(CXCursor cursor);
/// Calls `visit` on all that lies below `cursor`.
void for_each_below(CXCursor cursor, const std::function<void(CXCursor)>& visit);
/// As code anywhere may write it. In C, or at file scope, that is just its name.
std::string qualified_name_of(CXCursor declaration);
/// The same in C++, such that no member or name of an enclosing namespace can hide it.
std::string global_name_of(CXCursor declaration);
/// The offsets of the semicolons between the parentheses of a `for` or an `if`. Nothing if a macro
/// hides them.
std::optional<std::vector<std::size_t>> semicolons_of(CXCursor statement);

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
