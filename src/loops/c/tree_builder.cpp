#include "loops/c/tree_builder.hpp"

#include <algorithm>
#include <span>

#include "loops/c/purity.hpp"
#include "loops/c/written_type.hpp"

namespace treadle::loops {
namespace {

using Kind = Syntax::Kind;

constexpr int kDeepestTree = 400;  // keeps the recursions over it within the stack

std::string description_of(CXCursorKind kind) {
  static const std::map<CXCursorKind, std::string> descriptions{
      {CXCursor_BreakStmt, "break"},
      {CXCursor_ContinueStmt, "continue"},
      {CXCursor_ReturnStmt, "return"},
      {CXCursor_GotoStmt, "goto"},
      {CXCursor_IndirectGotoStmt, "goto"},
      {CXCursor_SwitchStmt, "switch"},
      {CXCursor_LabelStmt, "a label"},
      {CXCursor_CaseStmt, "a case label"},
      {CXCursor_DefaultStmt, "a case label"},
      {CXCursor_WhileStmt, "a while loop"},
      {CXCursor_DoStmt, "a do loop"},
      {CXCursor_ForStmt, "a for loop that lacks a start, a condition or a step"},
      {CXCursor_GCCAsmStmt, "inline assembly"},
      {CXCursor_InitListExpr, "an initialiser list"},
      {CXCursor_CompoundLiteralExpr, "a compound literal"},
      {CXCursor_StringLiteral, "a string"},
      {CXCursor_StmtExpr, "a statement expression"},
      {CXCursor_UnaryExpr, "the size of an array of variable length"}};
  const auto found = descriptions.find(kind);
  return found == descriptions.end() ? "this construct" : found->second;
}

/// The variable whose own storage `place` is a part of, or null.
const Variable* owner_of(const Syntax& place) {
  const Syntax& node = place.bare();
  const bool is_part = (node.kind == Kind::member || node.kind == Kind::subscript) &&
                       node[0].bare().type.kind != Type::Kind::pointer;
  if (!is_part) return node.as_variable();
  const Variable* owner = owner_of(node[0]);
  return owner && owner->type.kind != Type::Kind::pointer ? owner : nullptr;
}

/// Leaves the last `kept` children. Of those before, which spell a type, only the variables matter.
void drop_type(Syntax& node, int kept) {
  for (const Syntax& size : std::span(node.children).first(node.children.size() - kept)) {
    size.walk([&](const Syntax& part) {
      if (part.variable) node.extents.push_back(part.variable);
    });
  }
  node.children.erase(node.children.begin(), node.children.end() - kept);
}

/// The `i--` of `for (...; i-- > 0;)`, or null.
const Syntax* countdown_in(const Syntax& loop) {
  if (loop.children.size() != 3 || !loop[1].bare().is(Kind::binary, ">")) return nullptr;
  const Syntax& step = loop[1].bare()[0].bare();
  const Syntax& bound = loop[1].bare()[1].bare();
  const bool is_zero = bound.value == 0 && bound.word.empty() && !bound.type.is_unsigned;
  if (!is_zero || !step.is(Kind::assignment, "--") || step.is_in_macro) return nullptr;
  return step.span.begin == step[0].span.begin ? &step : nullptr;
}

/// `foreign` holds the spans of other code that reach into the text of `node`.
void mark_owners(Syntax& node, const std::vector<Span>& foreign, bool is_all_of_parent) {
  node.owns_span = foreign.empty() && !is_all_of_parent;
  const bool only_wraps = &node.bare() != &node || node.kind == Kind::declarations;
  for (Syntax& child : node.children) {
    std::vector<Span> others = foreign;
    for (const Syntax& sibling : node.children) {
      if (&sibling != &child) others.push_back(sibling.span);
    }
    if (node.kind == Kind::block) {
      others.push_back({node.span.begin, node.span.begin + 1});
      others.push_back({node.span.end - 1, node.span.end});
    }
    std::erase_if(others, [&](Span other) { return !other.overlaps(child.span); });
    mark_owners(child, others, child.span == node.span && (!only_wraps || !node.owns_span));
  }
}

}  // namespace

Syntax TreeBuilder::body_of(CXCursor function) {
  const std::vector<CXCursor> parts = children_of(function);
  Syntax body = convert(*std::ranges::find(parts, CXCursor_CompoundStmt, &CXCursor::kind));
  mark_owners(body, {}, false);
  return body;
}

Variable& TreeBuilder::variable_for(CXCursor declaration) {
  Variable*& known = declared_[clang_getCanonicalCursor(declaration).data[0]];
  if (known) return *known;
  const CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
  Variable& variable = variables_.emplace_back(
      Variable{.name = name_of(declaration),
               .type = type_from(clang_getCursorType(declaration)),
               .declared_at = expanded_at(clang_getCursorLocation(declaration)),
               .is_parameter = declaration.kind == CXCursor_ParmDecl,
               .is_static = clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1,
               .is_const = clang_isConstQualifiedType(type) != 0,
               .is_restrict = clang_isRestrictQualifiedType(type) != 0,
               .is_thread_local = clang_getCursorTLSKind(declaration) != CXTLS_None,
               .has_cleanup = has_attribute(declaration, "cleanup")});
  known = &variable;
  if (variable.is_static && preprocessor_.thread_privates.contains(variable.name))
    variable.is_thread_local = true;
  if (!variable.is_static && !variable.is_parameter) {
    variable.written_type =
        written_type_of(variable, *preprocessor_.text,
                        preprocessor_.span_of(clang_getCanonicalCursor(declaration)).begin);
  }
  if (variable.is_parameter && variable.type.kind == Type::Kind::array) {
    const std::string spelling = taken(clang_getTypeSpelling(type));
    const std::size_t bracket = spelling.find('[');
    const std::string inside = spelling.substr(bracket, spelling.find(']') - bracket) + ' ';
    variable.is_restrict = inside.starts_with("[restrict ") || inside.starts_with("[__restrict ") ||
                           inside.starts_with("[const restrict ");
    variable.type.kind = Type::Kind::pointer;
  }
  if (!variable.type.is_address()) return variable;
  const CXCursor initial = clang_Cursor_getVarDeclInitializer(declaration);
  for (const CXCursor size : children_of(declaration)) {
    if (clang_isExpression(size.kind) == 0 || clang_equalCursors(size, initial) != 0) continue;
    convert(size).walk([&](const Syntax& node) {
      if (node.variable && node.type.is_integer()) variable.extents.push_back(node.variable);
    });
  }
  return variable;
}

Variable* TreeBuilder::writable(const Variable* variable) {
  const auto found =
      std::ranges::find_if(declared_, [&](const auto& entry) { return entry.second == variable; });
  return found == declared_.end() ? nullptr : found->second;
}

Syntax TreeBuilder::convert(CXCursor cursor) {
  Syntax node{.span = preprocessor_.span_of(cursor)};
  if (depth_ == kDeepestTree) throw Refusal{node.span.begin, "the code is nested too deeply"};
  ++depth_;
  node.is_in_macro = preprocessor_.is_one_invocation(node.span);
  for (const CXCursor child : children_of(cursor)) {
    if (clang_isReference(child.kind) == 0 && clang_isAttribute(child.kind) == 0) {
      node.children.push_back(convert(child));
    }
  }
  if (clang_isExpression(cursor.kind) != 0) {
    read_expression(cursor, node);
  } else {
    read_statement(cursor, node);
  }
  if (node.kind == Kind::other && node.word.empty()) node.word = description_of(cursor.kind);
  --depth_;
  return node;
}

void TreeBuilder::read_name(CXCursor cursor, Syntax& node) {
  const CXCursor named = clang_getCursorReferenced(cursor);
  if (named.kind == CXCursor_EnumConstantDecl) {
    node.kind = Kind::literal;
    node.word = name_of(named);
    node.value = integer_value_of(cursor);
  } else if (named.kind == CXCursor_VarDecl || named.kind == CXCursor_ParmDecl) {
    node.kind = Kind::variable;
    node.variable = &variable_for(named);
    node.type = node.variable->type;
    node.word = node.variable->name;
    node.written_at = preprocessor_.replaceable_name(cursor);
    if (node.variable->is_const && node.type.is_integer()) node.value = integer_value_of(cursor);
  }
}

void TreeBuilder::read_operator(CXCursor cursor, Syntax& node) {
  const bool is_unary = cursor.kind == CXCursor_UnaryOperator;
  node.word = taken(
      is_unary ? clang_getUnaryOperatorKindSpelling(clang_getCursorUnaryOperatorKind(cursor))
               : clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor)));
  node.kind = is_unary ? Kind::unary : Kind::binary;
  if (node.word.starts_with("__")) node.kind = Kind::other;
  if (node.word == "=" || node.word == "++" || node.word == "--" ||
      cursor.kind == CXCursor_CompoundAssignOperator) {
    node.kind = Kind::assignment;
    if (Variable* target = writable(node[0].as_variable())) target->is_assigned = true;
  } else if (node.is(Kind::unary, "&")) {
    if (Variable* owner = writable(owner_of(node[0]))) owner->is_address_taken = true;
  }
}

void TreeBuilder::read_expression(CXCursor cursor, Syntax& node) {
  node.type = type_from(clang_getCursorType(cursor));
  const auto become_literal = [&] {
    node.kind = Kind::literal;
    node.value = integer_value_of(cursor);
    node.children.clear();
  };
  switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_ParenExpr:
      node.word = preprocessor_.constant_named_by(cursor);
      node.kind = Kind::parentheses;
      if (node.children.empty() || !node.word.empty()) become_literal();
      break;
    case CXCursor_CharacterLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
      become_literal();
      break;
    case CXCursor_UnaryExpr:  // sizeof
      if (!integer_value_of(cursor)) break;
      node.kind = Kind::size;
      if (node.children.empty()) become_literal();
      break;
    case CXCursor_DeclRefExpr:
      read_name(cursor, node);
      break;
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
      read_operator(cursor, node);
      break;
    case CXCursor_ConditionalOperator:
      node.kind = Kind::conditional;
      break;
    case CXCursor_CStyleCastExpr:
      node.kind = Kind::cast;
      node.word = node.type.name;
      drop_type(node, 1);
      break;
    case CXCursor_UnexposedExpr:
      if (node.children.size() == 1 &&
          clang_equalRanges(clang_getCursorExtent(cursor),
                            clang_getCursorExtent(children_of(cursor)[0])) != 0) {
        node.kind = Kind::cast;
      }
      break;
    case CXCursor_ArraySubscriptExpr:
      node.kind = Kind::subscript;
      if (node[0].type.is_integer()) std::swap(node.children[0], node.children[1]);
      break;
    case CXCursor_MemberRefExpr:
      // Bit-fields share their bytes, so two threads may not write neighbours.
      if (node.children.empty() || clang_Cursor_isBitField(clang_getCursorReferenced(cursor)) != 0)
        break;
      node.kind = Kind::member;
      node.word = (node[0].type.is_address() ? "->" : ".") + name_of(cursor);
      break;
    case CXCursor_CallExpr:
      node.kind = Kind::call;
      node.word = name_of(cursor);
      node.is_pure = is_pure_function(clang_getCursorReferenced(cursor));
      if (node[0].bare().kind == Kind::other) node.children.erase(node.children.begin());
      break;
    default:
      break;
  }
}

void TreeBuilder::read_statement(CXCursor cursor, Syntax& node) {
  switch (cursor.kind) {
    case CXCursor_CompoundStmt:
    case CXCursor_NullStmt:
      node.kind = Kind::block;
      break;
    case CXCursor_DeclStmt:
      node.kind = Kind::declarations;
      break;
    case CXCursor_VarDecl: {
      node.kind = Kind::declaration;
      node.variable = &variable_for(cursor);
      node.type = node.variable->type;
      const bool has_value = clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor)) == 0;
      drop_type(node, has_value ? 1 : 0);
      break;
    }
    case CXCursor_IfStmt:
      node.kind = Kind::branch;
      break;
    case CXCursor_ForStmt:
      if (const Syntax* step = countdown_in(node)) {
        node.children.insert(node.children.begin() + 2, Syntax(*step));
        node.is_countdown = true;
      }
      [[fallthrough]];
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
      node.word = description_of(cursor.kind);
      node.kind = node.children.size() == 4 ? Kind::for_loop : Kind::other_loop;
      // The do { } while (0) of a macro.
      if (cursor.kind == CXCursor_DoStmt && node.is_in_macro && node[1].value == 0) {
        node.kind = Kind::block;
        node.children.pop_back();
      }
      break;
    case CXCursor_LabelStmt:
      node.kind = Kind::label;
      node.word = description_of(cursor.kind);
      break;
    default:
      break;
  }
}

}  // namespace treadle::loops
