// How the TreeBuilder reads what C++ adds, as the C that it stands for.
#include <algorithm>

#include "loops/c/tree_builder.hpp"
#include "loops/c/types.hpp"

namespace treadle::loops {
namespace {

const Type kSizeType{Type::Kind::integer, "unsigned long", "unsigned long", 64, true};
const Type kTruthType{Type::Kind::integer, "bool", "bool", 1, true};

/// Code that has no text of its own.
Syntax implied(Syntax::Kind kind, const std::string& word, const Type& type,
               std::vector<Syntax> children, Span span) {
  return {.kind = kind, .word = word, .type = type, .children = std::move(children), .span = span};
}

/// Of a vector, a span or a std::array.
bool read_container_call(Syntax& node) {
  using enum Syntax::Kind;
  if (node.word == "empty" || node.word == "ssize") {
    const Syntax length = implied(member, ".size()", kSizeType, node.children, node.span);
    node = implied(node.word == "empty" ? unary : cast, node.word == "empty" ? "!" : "", node.type,
                   {length}, node.span);
    return true;
  }
  if (node.word == "operator[]") {
    node.kind = subscript;
  } else if (node.word == "size") {
    node.kind = member;
    node.word = ".size()";
  } else if (node.word == "data") {
    node.kind = parentheses;
  } else {
    return false;
  }
  if (node.kind != member) node.word.clear();
  return true;
}

/// `std::min(a, b)` is `b < a ? b : a`, and `std::max(a, b)` is `a < b ? b : a`.
bool read_extremum(Syntax& node) {
  const auto has_effect = [](const Syntax& part) {
    return part.kind == Syntax::Kind::assignment ||
           (part.kind == Syntax::Kind::call && !part.is_pure);
  };
  if ((node.word != "min" && node.word != "max") || node.children.size() != 2 ||
      !node.type.is_number() ||
      std::ranges::any_of(node.children, [&](const Syntax& part) { return part.has(has_effect); }))
    return false;
  const Syntax test = implied(Syntax::Kind::binary, node.word == "min" ? ">" : "<", kTruthType,
                              node.children, node.span);
  node.kind = Syntax::Kind::conditional;
  node.children = {test, node[1], node[0]};
  return true;
}

/// `std::clamp(v, low, high)` is `std::min(std::max(v, low), high)`.
bool read_clamp(Syntax& node) {
  if (node.children.size() != 3) return false;
  Syntax raised = implied(Syntax::Kind::call, "max", node.type, {node[0], node[1]}, node.span);
  if (!read_extremum(raised)) return false;
  Syntax lowered = implied(Syntax::Kind::call, "min", node.type, {raised, node[2]}, node.span);
  if (!read_extremum(lowered)) return false;
  node = lowered;
  return true;
}

}  // namespace

/// `*this`, as a reference.
Syntax TreeBuilder::object_at(Span span) {
  Frame& frame = frames_.back();
  if (!frame.object) {
    frame.object = &add({.name = "(*this)",
                         .type = type_of(clang_getCursorSemanticParent(frame.function)),
                         .is_parameter = true,
                         .is_read_only = clang_CXXMethod_isConst(frame.function) != 0,
                         .is_reference = true});
  }
  return {.kind = Syntax::Kind::variable,
          .word = frame.object->name,
          .type = frame.object->type,
          .variable = frame.object,
          .span = span};
}

void TreeBuilder::read_cxx_expression(CXCursor cursor, Syntax& node) {
  if (cursor.kind == CXCursor_CXXThisExpr) {
    node.kind = Syntax::Kind::unary;
    node.word = "&";
    node.children = {object_at(node.span)};
  } else if (cursor.kind == CXCursor_LambdaExpr) {
    // It may run at any later time, with whatever it names.
    node.walk([&](const Syntax& part) {
      if (Variable* named = writable(part.variable))
        named->is_address_taken = named->is_assigned = named->is_copied = true;
    });
    node.hides_a_loop = node.has_loop();
    node.children.clear();
  }
}

void TreeBuilder::read_construction(CXCursor constructor, Syntax& node) {
  const bool is_span = node.type.container == Type::Container::span;
  const bool is_copy =
      node.children.size() == 1 && (node[0].type.canonical == node.type.canonical ||
                                    (is_span && node[0].bare().type.is_address()));
  const bool is_simple = is_copy || (!is_span && only_sets_members(constructor));
  if (!is_simple ||
      !is_plain_record(clang_getCursorType(clang_getCursorSemanticParent(constructor)))) {
    node.mystery = "is a constructor that may do more than to set members from numbers";
    mark_references(constructor, node);
    return;
  }
  // An array that stands alone would decay to its address.
  const bool is_value = is_copy && node.type.container != Type::Container::array;
  node.kind = is_value ? Syntax::Kind::cast : Syntax::Kind::list;
  node.word = is_value ? "" : "constructed";
}

/// Whether it has made something else of the call.
bool TreeBuilder::read_cxx_call(CXCursor function, Syntax& node) {
  const CXType owner = clang_getCursorType(clang_getCursorSemanticParent(function));
  if (function.kind == CXCursor_Constructor) {
    read_construction(function, node);
    return true;
  }
  if (node.word == "operator=" && clang_CXXMethod_isDefaulted(function) != 0 &&
      is_plain_record(owner)) {
    node.kind = Syntax::Kind::assignment;
    node.word = "=";
    if (Variable* target = writable(node[0].as_variable())) target->is_assigned = true;
    return true;
  }
  if (!is_in_system_header(function)) return false;
  if (node.children.empty()) {
    const bool is_limit = name_of(clang_getCursorSemanticParent(function)) == "numeric_limits";
    if (is_limit) node = implied(Syntax::Kind::literal, "", node.type, {}, node.span);
    return is_limit;
  }
  if (node[0].type.container != Type::Container::none) return read_container_call(node);
  if (function.kind == CXCursor_CXXMethod) return false;
  return node.word == "clamp" ? read_clamp(node) : read_extremum(node);
}

/// A reference takes an address without an `&`. A callee that is read shows what it does with one.
void TreeBuilder::mark_references(CXCursor function, const Syntax& call) {
  const int skipped =
      static_cast<int>(call.children.size()) - clang_Cursor_getNumArguments(function);
  for (int k = 0; k < std::ssize(call.children); ++k) {
    const CXType type = clang_getCursorType(clang_Cursor_getArgument(function, k - skipped));
    if (type.kind != CXType_Invalid && !is_reference(type)) continue;
    const bool is_const = k < skipped
                              ? clang_CXXMethod_isConst(function) != 0
                              : clang_isConstQualifiedType(clang_getNonReferenceType(type)) != 0;
    const auto takes_an_address = [](const Syntax& part) {
      return part.is(Syntax::Kind::unary, "&");
    };
    if (!is_const || !call.callee || call.callee->body.has(takes_an_address))
      mark_address_taken(call[k]);
  }
}

void TreeBuilder::read_range_loop(CXCursor cursor, Syntax& node) {
  using enum Syntax::Kind;
  node.hides_a_loop = true;
  if (node.children.size() != 3) return;
  const Syntax& range = node[1].bare();
  if (node[0].kind != declaration || !node[0].variable->is_read_only) mark_address_taken(range);
  const bool is_c_array = range.type.kind == Type::Kind::array && range.type.bits > 0 &&
                          range.type.container == Type::Container::none;
  // The range is found just once, and before the element's name is known.
  const auto may_change = [&](const Syntax& part) {
    return part.variable && (part.word == node[0].variable->name ||
                             (part.type.is_integer() && node[2].assigns(part.variable)));
  };
  if (node[0].kind != declaration || semicolons_of(cursor) != std::vector<std::size_t>() ||
      !range.is_place() || (!is_c_array && range.type.container == Type::Container::none) ||
      range.has(may_change))
    return;
  node.hides_a_loop = false;
  const Span nowhere{node.span.begin, node.span.begin};
  Variable& counter = add({.name = "tl_index", .type = kSizeType, .is_assigned = true});
  Syntax index = implied(variable, counter.name, kSizeType, {}, nowhere);
  index.variable = &counter;
  Syntax start =
      implied(declaration, "", kSizeType, {implied(literal, "", kSizeType, {}, nowhere)}, nowhere);
  start.variable = &counter;
  start.children[0].value = 0;
  const Syntax length = is_c_array ? implied(size, "length", kSizeType, {range}, range.span)
                                   : implied(member, ".size()", kSizeType, {range}, range.span);

  Syntax element = node[0];
  element.children = {implied(subscript, "", *range.type.element, {range, index}, range.span)};
  if (element.type.canonical != element[0].type.canonical)
    element.children = {implied(cast, "", element.type, element.children, range.span)};
  node.children = {start, implied(binary, "<", kTruthType, {index, length}, range.span),
                   implied(assignment, "++", kSizeType, {index}, nowhere),
                   implied(block, "", {}, {element, node[2]}, {element.span.begin, node.span.end})};
  node.children[3].is_range = true;
  node.kind = for_loop;
}

}  // namespace treadle::loops
