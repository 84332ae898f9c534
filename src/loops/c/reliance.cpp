#include "loops/c/reliance.hpp"

#include <algorithm>

#include "loops/c/types.hpp"

namespace treadle::loops {
namespace {

bool is_name(CXCursor cursor) {
  return cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
         cursor.kind == CXCursor_TypeRef ||
         (cursor.kind == CXCursor_CallExpr &&
          clang_getCursorReferenced(cursor).kind == CXCursor_Constructor);
}

bool is_size_of_type(CXCursor cursor) {
  const auto is_expression = [](CXCursor child) { return clang_isExpression(child.kind) != 0; };
  return cursor.kind == CXCursor_UnaryExpr &&
         std::ranges::none_of(children_of(cursor), is_expression);
}

/// Whether other branches have a part of the declaration at `span`, or may have one in its place.
bool may_alter(const FileText& file, const Conditional& conditional, const std::string& name,
               Span span) {
  if (span.contains(conditional.span)) return true;
  return std::ranges::any_of(conditional.skipped, [&](Span branch) {
    const Words words = file.code_in(branch);
    if (conditional.span.overlaps(span)) return texts_of(words).contains(name);
    // Such as `_Thread_local`, just before it.
    return conditional.span.end <= span.begin && !words.empty() &&
           file.code_in({conditional.span.end, span.begin}).empty() &&
           !names_in(words.back().text).empty();
  });
}

class RelianceFinder {
 public:
  RelianceFinder(const Preprocessor& preprocessor, Reliance& found)
      : preprocessor_(preprocessor), found_(found) {}

  void follow(CXCursor use) {
    if (is_size_of_type(use)) {
      found_.needs_sizes = true;
      follow_below(use);
    } else if (is_name(use)) {
      add(clang_getCursorReferenced(use));
    }
  }

 private:
  void follow_below(CXCursor cursor) {
    for_each_below(cursor, [&](CXCursor part) {
      if (is_name(part)) follow(part);
      if (is_in_callee_ && is_size_of_type(part)) found_.needs_sizes = true;
    });
  }

  bool matters(CXCursor declaration) const {
    // Constants stay names, and members are followed where they are used.
    const bool is_type =
        declaration.kind == CXCursor_TypedefDecl || declaration.kind == CXCursor_StructDecl ||
        declaration.kind == CXCursor_ClassDecl || declaration.kind == CXCursor_UnionDecl;
    const bool is_record =
        is_type && clang_getCanonicalType(clang_getCursorType(declaration)).kind == CXType_Record;
    return declaration.kind != CXCursor_EnumConstantDecl &&
           declaration.kind != CXCursor_Namespace && (!is_record || found_.needs_sizes);
  }

  void add(CXCursor declaration) {
    const CXCursor definition = clang_getCursorDefinition(declaration);
    if (!is_null(definition)) declaration = definition;
    const FileText* file = preprocessor_.file_of(declaration);
    if (file == nullptr || !matters(declaration) || !seen_.insert(declaration.data[0]).second)
      return;
    const CXCursor initial = clang_Cursor_getVarDeclInitializer(declaration);
    const bool has_initial = !is_null(initial);
    const CXSourceRange extent = clang_getCursorExtent(declaration);
    const std::size_t begin = expanded_at(clang_getRangeStart(extent));
    const std::size_t end =
        expanded_at(has_initial ? clang_getRangeStart(clang_getCursorExtent(initial))
                                : clang_getRangeEnd(extent));
    add_text(declaration, *file, {begin, std::max(end, begin + 1)});
    is_in_callee_ = is_in_callee_ || clang_Cursor_getNumArguments(declaration) >= 0;
    for (const CXCursor child : children_of(declaration)) {
      if (has_initial && clang_isExpression(child.kind) != 0) continue;
      if (is_name(child)) follow(child);
      follow_below(child);
    }
  }

  void add_text(CXCursor declaration, const FileText& file, Span span) {
    const std::string name = name_of(declaration);
    found_.words.merge(texts_of(file.code_in(span)));
    // A declaration that ends in a macro's argument seems to end where the macro begins.
    if (const Words rest = file.code_in({span.end, std::string::npos});
        !rest.empty() && rest[0].span.begin == span.end && declaration.kind != CXCursor_VarDecl) {
      found_.words.merge(texts_of(invocation_at(rest)));
    }
    const Type type = type_from(clang_getCursorType(declaration));
    for (const Conditional& conditional : file.conditionals) {
      if (!may_alter(file, conditional, name, span)) continue;
      const bool is_alias =
          declaration.kind == CXCursor_TypedefDecl || declaration.kind == CXCursor_TypeAliasDecl;
      found_.choices.push_back({name, conditional.outcome, file.site_of(conditional.span.begin),
                                file.is_main() ? conditional.span : Span{},
                                is_alias && type.kind == Type::Kind::floating});
    }
  }

  const Preprocessor& preprocessor_;
  Reliance& found_;
  std::set<const void*> seen_;
  bool is_in_callee_ = false;
};

bool names_a_variable(CXCursor declaration) {
  bool found = false;
  for_each_below(declaration, [&](CXCursor part) {
    found = found || (part.kind == CXCursor_DeclRefExpr &&
                      clang_getCursorReferenced(part).kind != CXCursor_EnumConstantDecl);
  });
  return found;
}

void add_local_types(CXCursor block, const Preprocessor& preprocessor,
                     std::vector<LocalType>& types) {
  for (const CXCursor statement : children_of(block)) {
    if (statement.kind != CXCursor_DeclStmt) continue;
    for (const CXCursor part : children_of(statement)) {
      if (part.kind == CXCursor_VarDecl || part.kind == CXCursor_FunctionDecl ||
          names_a_variable(part))
        continue;
      const Span text = preprocessor.span_of(part);
      std::erase_if(types, [&](const LocalType& inner) { return text.contains(inner.text); });
      types.push_back({text, {text.end, preprocessor.span_of(block).end}});
    }
  }
}

}  // namespace

std::vector<Reliance> reliances_of(CXCursor function, const Preprocessor& preprocessor) {
  std::vector<Reliance> reliances;
  std::map<const void*, std::size_t> by_declaration;
  for_each_below(function, [&](CXCursor use) {
    if (!is_name(use) && !is_size_of_type(use)) return;
    const void* key = is_name(use) ? clang_getCursorReferenced(use).data[0] : use.data[1];
    const auto [known, is_new] = by_declaration.try_emplace(key, reliances.size());
    if (is_new) RelianceFinder(preprocessor, reliances.emplace_back()).follow(use);
    reliances[known->second].uses.push_back(preprocessor.span_of(use));
  });
  return reliances;
}

std::vector<LocalType> local_types_of(CXCursor function, const Preprocessor& preprocessor) {
  std::vector<LocalType> types;
  for_each_below(function, [&](CXCursor part) {
    if (part.kind == CXCursor_CompoundStmt) add_local_types(part, preprocessor, types);
  });
  return types;
}

}  // namespace treadle::loops
