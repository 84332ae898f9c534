#include "loops/c/tree_builder.hpp"

#include <algorithm>
#include <span>

#include "loops/c/ownership.hpp"
#include "loops/c/types.hpp"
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
      {CXCursor_LabelStmt, "a label"},
      {CXCursor_CaseStmt, "case"},
      {CXCursor_DefaultStmt, "default"},
      {CXCursor_WhileStmt, "a while loop"},
      {CXCursor_DoStmt, "a do loop"},
      {CXCursor_ForStmt, "a for loop that lacks a start, a condition or a step"},
      {CXCursor_GCCAsmStmt, "inline assembly"},
      {CXCursor_CXXForRangeStmt,
       "a range loop other than `for (T x : v)` over a fixed array, a std::vector or a std::span"},
      {CXCursor_LambdaExpr, "a lambda"},
      {CXCursor_CXXNewExpr, "new"},
      {CXCursor_CXXDeleteExpr, "delete"},
      {CXCursor_CXXThrowExpr, "throw"},
      {CXCursor_CXXTryStmt, "try"},
      {CXCursor_UnaryExpr, "the size of an array of variable length"}};
  const auto found = descriptions.find(kind);
  return found == descriptions.end() ? "this construct" : found->second;
}

/// Leaves the last `kept` children. Those before spell a type.
void drop_type(Syntax& node, int kept) {
  for (const Syntax& size : std::span(node.children).first(node.children.size() - kept)) {
    size.walk([&](const Syntax& part) {
      if (part.variable) node.extents.push_back(part.variable);
    });
    if (size.type.is_integer()) node.lengths.push_back(size);
  }
  node.children.erase(node.children.begin(), node.children.end() - kept);
}

/// libclang does not expose `.x = 1` or `[2] = 1` in a list, but gives it the type `void`.
void read_designation(Syntax& item) {
  if (item.kind != Kind::other || item.type.canonical != "void" || item.children.empty()) return;
  item.kind = Kind::list;
  item.word = "designated";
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

bool is_any_loop(CXCursorKind kind) {
  return kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt || kind == CXCursor_DoStmt ||
         kind == CXCursor_CXXForRangeStmt;
}

/// Which of the first three parts of a loop each child is, but for the body. Nothing if unknown.
std::optional<std::vector<int>> parts_of_head(CXCursor loop) {
  const std::vector<CXCursor> children = children_of(loop);
  if (std::ranges::count(children, CXCursor_VarDecl, &CXCursor::kind) > 0) return std::nullopt;
  if (loop.kind != CXCursor_ForStmt) return std::vector{1};
  if (children.size() == 4) return std::vector{0, 1, 2};
  const auto semicolons = semicolons_of(loop);
  if (!semicolons || semicolons->size() != 2) return std::nullopt;
  std::vector<int> parts;
  for (const CXCursor child : std::span(children).first(children.size() - 1)) {
    const std::size_t begin = expanded_at(clang_getRangeStart(clang_getCursorExtent(child)));
    parts.push_back(
        static_cast<int>(std::ranges::lower_bound(*semicolons, begin) - semicolons->begin()));
  }
  return parts;
}

/// In C++, a declaration or a statement may come before the condition.
bool has_plain_head(CXCursor statement, const Syntax& node, bool is_cxx) {
  return !is_cxx || (node[0].kind != Kind::declaration && node[0].kind != Kind::declarations &&
                     semicolons_of(statement).value_or(std::vector<std::size_t>()).empty());
}

bool lies_in_union(CXCursor field) {
  const CXCursor record = clang_getCursorSemanticParent(field);
  return record.kind == CXCursor_UnionDecl ||
         (clang_Cursor_isAnonymousRecordDecl(record) != 0 && lies_in_union(record));
}

}  // namespace

Syntax TreeBuilder::body_of(CXCursor function) {
  const std::vector<CXCursor> parts = children_of(function);
  frames_ = {{function}};
  depth_ = loop_depth_ = 0;
  local_names_.clear();
  for_each_below(function, [&](CXCursor part) {
    if (clang_isDeclaration(part.kind) != 0) local_names_.insert(name_of(part));
  });
  Syntax body = convert(*std::ranges::find(parts, CXCursor_CompoundStmt, &CXCursor::kind));
  mark_owners_of_text(body);
  return body;
}

Type TreeBuilder::type_of(CXCursor cursor) {
  add_layouts(clang_getCursorType(cursor), unit_.layouts);
  return type_from(clang_getCursorType(cursor));
}

Variable& TreeBuilder::add(Variable variable) {
  Variable& added = unit_.variables.emplace_back(std::move(variable));
  return *(own_[&added] = &added);
}

Variable& TreeBuilder::variable_for(CXCursor declaration) {
  const bool is_static = clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1;
  Variable*& known =
      (is_static ? globals_ : frames_.back().locals)[clang_getCanonicalCursor(declaration).data[0]];
  if (known) return *known;
  const CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
  Variable& variable =
      add({.name = is_static && unit_.is_cxx ? global_name_of(declaration) : name_of(declaration),
           .type = type_of(declaration),
           .declared_at = expanded_at(clang_getCursorLocation(declaration)),
           .is_parameter = declaration.kind == CXCursor_ParmDecl,
           .is_static = is_static,
           .is_const = clang_isConstQualifiedType(type) != 0,
           .is_restrict = clang_isRestrictQualifiedType(type) != 0 && !is_reference(type),
           .is_read_only = clang_isConstQualifiedType(clang_getNonReferenceType(type)) != 0,
           .is_reference = is_reference(type),
           .is_thread_local = clang_getCursorTLSKind(declaration) != CXTLS_None,
           .is_defined_elsewhere = clang_Cursor_hasVarDeclExternalStorage(declaration) == 1 &&
                                   is_null(clang_getCursorDefinition(declaration)),
           .has_cleanup = has_attribute(declaration, "cleanup") ||
                          (!is_static && !is_reference(type) && !is_plain_record(type))});
  known = &variable;
  if (variable.is_static && preprocessor_.thread_privates.contains(name_of(declaration)))
    variable.is_thread_local = true;
  if (!variable.is_static && !variable.is_parameter && !is_in_callee()) {
    variable.written_type =
        written_type_of(variable, *preprocessor_.text,
                        preprocessor_.span_of(clang_getCanonicalCursor(declaration)).begin);
  }
  if (variable.is_parameter && variable.type.kind == Type::Kind::array && !variable.is_reference &&
      variable.type.container == Type::Container::none) {
    const std::string spelling = taken(clang_getTypeSpelling(type));
    const std::size_t bracket = spelling.find('[');
    const std::string inside = spelling.substr(bracket, spelling.find(']') - bracket) + ' ';
    variable.is_restrict = inside.starts_with("[restrict ") || inside.starts_with("[__restrict ") ||
                           inside.starts_with("[const restrict ");
    variable.type.kind = Type::Kind::pointer;
  }
  if (!variable.type.is_address()) return variable;
  if (!is_in_callee()) variable.origins = origins_.of(declaration);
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
  return variable ? own_.at(variable) : nullptr;
}

void TreeBuilder::mark_address_taken(const Syntax& place) {
  if (Variable* owner = writable(place.owner())) owner->is_address_taken = true;
}

/// Of the arrays and pointers among its children, which it may hand on.
void TreeBuilder::mark_addresses(const Syntax& node) {
  const bool only_follows = node.kind == Kind::subscript || node.kind == Kind::member ||
                            node.kind == Kind::size || node.is(Kind::unary, "*") ||
                            &node.bare() != &node;
  if (only_follows) return;
  for (const Syntax& child : node.children) {
    const Syntax* part = &child.bare();
    const bool binds_a_reference =
        unit_.is_cxx && child.is_place() && node.kind != Kind::assignment;
    if (!part->type.is_address() && !node.is(Kind::unary, "&") && !binds_a_reference) continue;
    if (part->type.kind == Type::Kind::array && part->kind == Kind::member)
      mark_address_taken(*part);
    while (part->kind == Kind::subscript || part->kind == Kind::member ||
           part->is(Kind::unary, "*"))
      part = &(*part)[0].bare();
    if (Variable* root = writable(part->as_variable())) root->is_copied = true;
  }
}

Syntax TreeBuilder::convert(CXCursor cursor) {
  Syntax node{.span = is_in_callee() ? call_span_ : preprocessor_.span_of(cursor)};
  if (node.span.end == 0) node.span = {last_offset_, last_offset_};  // it has no text
  last_offset_ = node.span.begin;
  if (depth_ == kDeepestTree) throw Refusal{node.span.begin, "the code is nested too deeply"};
  if (is_in_callee() && --nodes_left_ < 0)
    throw Refusal{node.span.begin, "the callees are too long"};
  const int loops = is_any_loop(cursor.kind) ? 1 : 0;
  ++depth_;
  loop_depth_ += loops;
  node.is_in_macro = !is_in_callee() && preprocessor_.is_one_invocation(node.span);
  if (cursor.kind == CXCursor_CallExpr) {
    read_call(cursor, node);
  } else {
    for (const CXCursor child : children_of(cursor)) {
      if (clang_isReference(child.kind) == 0 && clang_isAttribute(child.kind) == 0)
        node.children.push_back(convert(child));
    }
    if (clang_isExpression(cursor.kind) != 0) {
      read_expression(cursor, node);
    } else {
      read_statement(cursor, node);
    }
  }
  if (node.kind == Kind::other && node.word.empty()) node.word = description_of(cursor.kind);
  mark_addresses(node);
  loop_depth_ -= loops;
  --depth_;
  return node;
}

void TreeBuilder::read_name(CXCursor cursor, Syntax& node) {
  const CXCursor named = clang_getCursorReferenced(cursor);
  if (named.kind == CXCursor_EnumConstantDecl) {
    node.kind = Kind::literal;
    node.word = unit_.is_cxx ? global_name_of(named) : name_of(named);
    node.value = integer_value_of(cursor);
    node.is_hidden = is_hidden_at_call(named);
  } else if (named.kind == CXCursor_VarDecl || named.kind == CXCursor_ParmDecl) {
    node.kind = Kind::variable;
    node.children.clear();
    node.variable = &variable_for(named);
    node.type = node.variable->type;
    node.word = node.variable->name;
    node.is_hidden = node.variable->is_static && is_hidden_at_call(named);
    if (!is_in_callee() && node.word == name_of(named))
      node.written_at = preprocessor_.replaceable_name(cursor);
    if (node.variable->is_const && node.type.is_integer()) node.value = integer_value_of(cursor);
  }
}

void TreeBuilder::read_member(CXCursor cursor, Syntax& node) {
  const CXCursor field = clang_getCursorReferenced(cursor);
  // Bit-fields share their bytes, so two threads may not write neighbours.
  if (clang_Cursor_isBitField(field) != 0) node.word = "a bit-field";
  if (is_reference(clang_getCursorType(field)) && node.type.kind != Type::Kind::pointer)
    node.word = "a member that is a reference";
  if (clang_CXXField_isMutable(field) != 0) node.word = "a mutable member";
  if (!node.word.empty() || field.kind != CXCursor_FieldDecl) return;
  node.is_hidden = is_in_callee() && clang_getCXXAccessSpecifier(field) > CX_CXXPublic &&
                   clang_equalCursors(clang_getCursorSemanticParent(field),
                                      clang_getCursorSemanticParent(frames_[0].function)) == 0;
  if (node.children.empty() && unit_.is_cxx) node.children.push_back(object_at(node.span));
  if (node.children.empty()) return;
  node.kind = Kind::member;
  node.word = (node[0].type.is_address() ? "->" : ".") + name_of(cursor);
  node.referent = field.data[0];
  node.is_overlaid = lies_in_union(field);
}

void TreeBuilder::read_operator(CXCursor cursor, Syntax& node) {
  const bool is_unary = cursor.kind == CXCursor_UnaryOperator;
  node.word = taken(
      is_unary ? clang_getUnaryOperatorKindSpelling(clang_getCursorUnaryOperatorKind(cursor))
               : clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor)));
  node.kind = is_unary ? Kind::unary : Kind::binary;
  if (node.word.starts_with("__") || node.word.ends_with(".*") || node.word.ends_with(">*"))
    node.kind = Kind::other;
  if (node.word == "__extension__") node.kind = Kind::parentheses;
  if (node.word == "=" || node.word == "++" || node.word == "--" ||
      cursor.kind == CXCursor_CompoundAssignOperator) {
    node.kind = Kind::assignment;
    const CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    node.is_postfix = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec;
    if (Variable* target = writable(node[0].as_variable())) target->is_assigned = true;
  } else if (node.is(Kind::unary, "&")) {
    mark_address_taken(node[0]);
  }
}

void TreeBuilder::read_expression(CXCursor cursor, Syntax& node) {
  node.type = type_of(cursor);
  const auto become_literal = [&] {
    node.kind = Kind::literal;
    node.value = integer_value_of(cursor);
    node.real = real_value_of(cursor);
    node.is_hidden = !node.word.empty() && is_hidden_at_call(node.word);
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
    case CXCursor_StringLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
      become_literal();
      break;
    case CXCursor_UnaryExpr:  // sizeof
      if (!integer_value_of(cursor)) break;
      node.kind = Kind::size;
      node.value = integer_value_of(cursor);
      // The second is how `assert` has its condition checked for errors.
      if (node.children.empty() || node[0].bare().kind == Kind::conditional) become_literal();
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
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
      if (node.children.empty()) break;
      node.kind = Kind::cast;
      node.word = node.type.name;
      drop_type(node, 1);
      break;
    case CXCursor_CompoundLiteralExpr:
      drop_type(node, 1);
      [[fallthrough]];
    case CXCursor_InitListExpr:
      node.kind = is_plain_record(clang_getCursorType(cursor)) ? Kind::list : Kind::other;
      std::ranges::for_each(node.children, read_designation);
      break;
    case CXCursor_StmtExpr:
      node.kind = Kind::block;
      break;
    case CXCursor_UnexposedExpr:
      // Such as a default argument. A macro in it could change unseen, so it gets no value.
      if (node.children.empty() && (integer_value_of(cursor) || real_value_of(cursor)))
        node.kind = Kind::literal;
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
      read_member(cursor, node);
      break;
    default:
      read_cxx_expression(cursor, node);
      break;
  }
}

void TreeBuilder::read_declaration(CXCursor cursor, Syntax& node) {
  Variable& variable = variable_for(cursor);
  node.kind = Kind::declaration;
  node.variable = &variable;
  node.type = variable.type;
  drop_type(node, is_null(clang_Cursor_getVarDeclInitializer(cursor)) ? 0 : 1);
  if (!variable.is_reference || node.children.empty()) return;
  const Syntax& target = node[0].bare();
  target.walk([&](const Syntax& part) {
    if (&part == &target || target.kind == Kind::conditional) mark_address_taken(part);
    if (part.variable) writable(part.variable)->is_copied = true;
  });
}

void TreeBuilder::read_loop(CXCursor cursor, Syntax& node) const {
  node.word = description_of(cursor.kind);
  // The do { } while (0) of a macro.
  if (cursor.kind == CXCursor_DoStmt && (node.is_in_macro || is_in_callee()) &&
      node[1].bare().value == 0 && !node[0].is_left_by("break") &&
      !node[0].is_left_by("continue")) {
    node.kind = Kind::block;
    node.children.pop_back();
    return;
  }
  if (const Syntax* step = cursor.kind == CXCursor_ForStmt ? countdown_in(node) : nullptr;
      step && !is_in_callee()) {
    node.children.insert(node.children.begin() + 2, Syntax(*step));
    node.is_countdown = true;
    node.kind = Kind::for_loop;
    return;
  }
  const std::optional<std::vector<int>> places = parts_of_head(cursor);
  node.hides_a_loop = !places;
  if (!places) return;
  if (cursor.kind == CXCursor_DoStmt) std::swap(node.children[0], node.children[1]);
  std::vector parts(4, Syntax{.kind = Kind::block, .span = {node.span.begin, node.span.begin}});
  for (std::size_t k = 0; k < places->size(); ++k)
    parts[(*places)[k]] = std::move(node.children[k]);
  parts[3] = std::move(node.children.back());
  node.children = std::move(parts);
  node.kind = places->size() == 3 ? Kind::for_loop : Kind::other_loop;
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
    case CXCursor_VarDecl:
      read_declaration(cursor, node);
      break;
    case CXCursor_IfStmt:
    case CXCursor_SwitchStmt:
      if (has_plain_head(cursor, node, unit_.is_cxx))
        node.kind = cursor.kind == CXCursor_IfStmt ? Kind::branch : Kind::selection;
      break;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
      read_loop(cursor, node);
      break;
    case CXCursor_CXXForRangeStmt:
      read_range_loop(cursor, node);
      break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
      node.kind = Kind::case_label;
      node.word = description_of(cursor.kind);
      break;
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt:
    case CXCursor_ReturnStmt:
      node.kind = Kind::jump;
      node.word = description_of(cursor.kind);
      break;
    case CXCursor_UnexposedStmt:  // one with an attribute, such as a pragma that asks to unroll it
      if (node.children.size() == 1 && clang_isStatement(children_of(cursor).back().kind) != 0)
        node = Syntax(node[0]);
      break;
    case CXCursor_UnexposedDecl:  // such as a structured binding, which may be a reference
      node.word = "a structured binding";
      for (const Syntax& value : node.children) mark_address_taken(value);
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
