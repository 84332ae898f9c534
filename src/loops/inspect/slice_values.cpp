// How the Slicer writes code whose value it needs.
#include <fmt/core.h>

#include <algorithm>

#include "loops/analysis/dependences.hpp"
#include "loops/c/spelling.hpp"
#include "loops/inspect/slicer.hpp"
#include "loops/override.hpp"

namespace treadle::loops {
namespace {

[[noreturn]] void cannot_slice(const Syntax& code, std::string cause) {
  throw Refusal{code.span.begin, std::move(cause)};
}

/// Whether it sees only values from before the nest.
bool precedes_all_writes(const Nest& nest, int s, const Access& read) {
  for (int t = 0; t < std::ssize(nest.statements); ++t) {
    const Statement& statement = nest.statements[t];
    for (const Access& write : statement.accesses) {
      if (write.array != read.array || !write.writes) continue;
      isl::map earlier = nest.in_order(t, s);
      if (t == s && (statement.has_loops || &write < &read))
        earlier = earlier.unite(statement.domain.identity());
      if (!meeting(write, read).is_disjoint(earlier)) return false;
    }
  }
  return true;
}

/// C lets only its own type and bytes write it.
bool may_be_overwritten(const Nest& nest, const Array& array) {
  return std::ranges::any_of(nest.arrays, [&](const Array& other) {
    const bool differ =
        array.element.is_number() && other.element.is_number() && other.element.bits > 8 &&
        (array.element.kind != other.element.kind || array.element.bits != other.element.bits);
    const bool is_pointer = array.element.is_address();
    return other.is_written && !differ && !is_pointer && may_overlap(array, other);
  });
}

/// Whether its value rises or falls steadily with that of each operand.
bool is_linear(const Syntax& code) {
  using enum Syntax::Kind;
  const bool may_wrap = code.type.is_unsigned && code.type.bits < 64;
  if (may_wrap || !(code.type.is_integer() || code.type.is_address())) return false;
  if (code.kind == cast) return code.type.bits >= code[0].type.bits || code.type.is_address();
  return code.kind == parentheses || code.is(unary, "-") || code.is(binary, "+") ||
         code.is(binary, "-") || code.is(binary, "*");
}

std::string converted(const std::string& text, const Syntax& value, const Type& type) {
  const bool converts = type.is_number() && value.bare().type.canonical != type.canonical;
  return converts ? fmt::format("(({}){})", type.canonical, as_operand(text)) : as_operand(text);
}

}  // namespace

/// Whether it may be evaluated again, anywhere in the rest of its block.
bool Slicer::is_stable(const Syntax& code) const {
  using enum Syntax::Kind;
  if (!code.type.is_integer() && !code.type.is_address()) return false;
  if (code.type.container != code.bare().type.container) return false;
  return !code.has([&](const Syntax& node) {
    if (node.kind == call) {
      const Syntax* result = sole_result_of(node);
      return !result || has_effects(node) || !is_stable(*result);
    }
    if (node.kind != variable)
      return node.kind == assignment || (node.is_place() && is_own(owner_of(node)));
    if (const Syntax* value = definitions_.value_of(node))
      return node.variable->is_reference || !is_stable(*value);
    const Syntax* loop = definitions_.loop_of(node);
    return is_own(node.variable) && (!loop || (*loop)[3].assigns(node.variable));
  });
}

bool Slicer::is_product(const Syntax& code) const {
  using enum Syntax::Kind;
  const Syntax& node = code.bare();
  if (node.type.kind != Type::Kind::floating) return false;
  if (const Syntax* value = definitions_.value_of(node)) return is_product(*value);
  if (node.is_place()) return is_own(owner_of(node));
  if (node.kind == binary || node.kind == call) return node.word == "*" || node.callee != nullptr;
  return std::ranges::any_of(node.children, [&](const Syntax& part) { return is_product(part); });
}

void Slicer::check_load(const Syntax& place, const std::string& text) {
  if (const Variable* owner = owner_of(place); is_own(owner)) {
    name_of(owner);
    return;
  }
  if (place.kind != Syntax::Kind::variable) take_risk(&place);
  for (auto [each, end] = accesses_.equal_range(&place); each != end; ++each) {
    const auto [s, access] = each->second;
    const Array& array = nest_.arrays[access->array];
    if (access->writes) continue;
    if (array.is_written && !precedes_all_writes(nest_, s, *access))
      cannot_slice(place, fmt::format("that depends on {}, which the loop changes", array.name));
    if (!wanted_.contains(access->array)) continue;
    draft_.inspected_loads.insert(text);
    draft_.may_load_stale = draft_.may_load_stale || may_be_overwritten(nest_, array);
  }
}

std::string Slicer::variable_text(const Syntax& use) {
  if (use.is_hidden) return spelling_of(use, {});
  if (!is_own(use.variable)) return use.word;
  const Syntax* definition = definitions_.value_of(use);
  if (definition && is_alias(*use.variable, *definition)) {
    aliases_.insert(use.variable);
    return "(*" + name_of(use.variable) + ')';
  }
  if (definition && is_stable(*definition))
    return converted(value(*definition), *definition, use.type);
  if (!definitions_.loop_of(use)) used_outside_.insert(use.variable);
  const std::string name = name_of(use.variable);
  if (!is_linear_) draft_.curved.insert(name);
  return name;
}

std::string Slicer::noted_subscript(const Syntax& element) {
  const Type& type = element[1].type;
  std::string own_type = type.is_unsigned && type.bits == 32 ? "unsigned" : "int";
  if (type.bits > 32) own_type = "long";
  // C++ makes a size_t of each subscript of a vector.
  const Syntax& subscript = element[1].bare();
  if (subscript.type.canonical == "int") own_type = "int";
  const Note note = note_for(element, noted_subscripts_.at(&element), own_type, true);
  const std::string text = value(subscript);
  return fmt::format("TL_NOTE({}, {}, {}, {})", own_type, note.least, note.most, text);
}

std::string Slicer::plain_address(const Syntax& place) {
  using enum Syntax::Kind;
  if (place.kind == variable) return variable_text(place);
  if (place.is_hidden) cannot_slice(place, "that depends on a private member");
  if (place.kind == call) return "(*" + call_value(place, true) + ')';
  if (place.kind == member && !place[0].type.is_address()) return address(place[0]) + place.word;
  if (const auto noted = noted_subscripts_.find(&place); noted != noted_subscripts_.end()) {
    // A compiler would read the pointer again for each vector lane.
    const Array& array = nest_.arrays[noted->second];
    const std::string first = fmt::format("tl_{}{}", array.stem(), noted->second);
    draft_.pointers.insert(
        fmt::format("__typeof__(&{}[0]) const {} = {};", array.name, first, array.address()));
    return first + '[' + noted_subscript(place) + ']';
  }
  const std::string pointer = as_operand(value(place[0]));
  if (place.kind == member) return pointer + place.word;
  if (place.kind != subscript) return "(*" + pointer + ')';
  return pointer + '[' + value(place[1]) + ']';
}

std::string Slicer::address(const Syntax& place) {
  const Syntax& code = place.bare();
  if (!code.is_place()) return as_operand(value(code));
  std::string text = plain_address(code);
  const auto noted = noted_places_.find(&code);
  if (noted == noted_places_.end()) return text;
  const Note note = note_for(code, noted->second, "long", false);
  return fmt::format("(*TL_NOTE_BYTES({}, {}, &{}))", note.least, note.most, text);
}

std::string Slicer::call_value(const Syntax& call, bool is_address) {
  if (const Syntax* result = sole_result_of(call); result && !is_address && is_stable(call)) {
    // Its other statements and its arguments have their effects noted all the same.
    const Override inside(is_in_expression_, true);
    const std::string notes = joined(inlined(call, {}), "", " ");
    const std::string text = converted(value(*result), *result, call.type);
    return notes.empty() ? text : fmt::format("__extension__({{ {} {}; }})", notes, text);
  }
  const Variable* result =
      &results_.try_emplace(&call, Variable{"result", call.type}).first->second;
  if (is_address) aliases_.insert(result);
  const Override inside(is_in_expression_, true);
  const Override curved(is_linear_, false);
  const Lines lines = inlined(call, {.result = result, .is_address = is_address});
  return fmt::format("__extension__({{ {} {}; }})", joined(lines, "", " "), name_of(result));
}

std::string Slicer::operation(const Syntax& code) {
  using enum Syntax::Kind;
  const bool adds = code.word.starts_with('+') || code.word.starts_with('-');
  if (adds && code.children.size() == 2 &&
      std::ranges::any_of(code.children, [&](const Syntax& part) { return is_product(part); }))
    cannot_slice(code, "that depends on a multiply-add, which the compiler may round in two ways");
  draft_.slice.has_floating_point |= code.type.kind == Type::Kind::floating;
  if (code.word.starts_with('/') || code.word.starts_with('%')) take_risk();
  if (code.kind == binary) ++draft_.operations;
  const Override still(is_linear_, is_linear_ && is_linear(code));
  std::vector<Names> operands;
  const std::string text = spelling_of(code, [&](const Syntax& part) {
    const std::string own =
        code.kind == assignment && &part == &code[0] ? address(part) : value(part);
    operands.push_back(names_in(own));
    return own;
  });
  if (code.is(binary, "*")) {
    std::ranges::set_intersection(operands[0], operands[1],
                                  std::inserter(draft_.curved, draft_.curved.end()));
  }
  return text;
}

std::string Slicer::value(const Syntax& code) {
  using enum Syntax::Kind;
  if (code.is_place()) {
    const bool loads = code.type.kind != Type::Kind::array;
    const Override still(is_linear_, is_linear_ && (!loads || code.kind == variable));
    const std::string text = address(code);
    const bool is_inlined =
        code.kind == variable && !code.variable->is_reference && is_own(code.variable);
    if (loads && !is_inlined) check_load(code, text);
    return text;
  }
  if (code.is(unary, "&")) return "(&" + address(code[0]) + ')';
  if (code.callee) return call_value(code, false);
  if (code.is(size, "length") && definitions_.is_invariant(code, false))
    return spelling_of(code, {});
  if (code.kind == size && !code.children.empty() && !code[0].type.is_number()) {
    if (!code.owns_span || definitions_.names_a_changing_variable(code))
      cannot_slice(code, "that depends on the size of a local");
    return as_operand(std::string(nest_.unit->source[code.span]));
  }
  if (code.kind == assignment) {
    const Variable* owner = owner_of(code[0]);
    if (!is_own(owner) || code.type.kind == Type::Kind::array)
      cannot_slice(code, "that depends on a value that the loop stores");
    name_of(owner);
    take_risk();
    ++draft_.changes;
  }
  return operation(code);
}

}  // namespace treadle::loops
