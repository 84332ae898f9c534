#include "loops/model/definitions.hpp"

#include <algorithm>
#include <array>

#include "loops/c/spelling.hpp"

namespace treadle::loops {
namespace {

/// Each step of a hash uses the last one twice, so following them all would never end.
constexpr int kLargestDefinition = 1000;

using Uses = std::map<const Syntax*, const Syntax*>;

const Syntax* looked_up(const Uses& uses, const Syntax& use) {
  const auto found = uses.find(&use);
  return found == uses.end() ? nullptr : found->second;
}

void note_uses(const Syntax& code, const Variable* variable, const Syntax* meaning, Uses& uses) {
  code.walk_deep([&](const Syntax& node) {
    if (node.kind == Syntax::Kind::variable && node.variable == variable) uses[&node] = meaning;
  });
}

/// Whether it gives the pointer a value that need not lie in the same array.
bool redirects(const Syntax& code, const Variable* pointer) {
  return code.has([&](const Syntax& node) {
    if (!node.is(Syntax::Kind::assignment, "=") || node[0].as_variable() != pointer) return false;
    const Syntax& value = node[1].bare();
    return value.kind != Syntax::Kind::binary || value.word == "," ||
           value[0].as_variable() != pointer;
  });
}

Path appended(Path path, const std::string& step) {
  path.members += step;
  return path;
}

}  // namespace

Definition definition_in(const Syntax& code) {
  if (code.kind == Syntax::Kind::declarations && code.children.size() == 1)
    return definition_in(code[0]);
  if (code.kind == Syntax::Kind::declaration && !code.children.empty())
    return {code.variable, &code[0]};
  const Variable* target = code.is(Syntax::Kind::assignment, "=") ? code[0].as_variable() : nullptr;
  return target && !target->is_reference ? Definition{target, &code[1]} : Definition();
}

std::vector<const Syntax*> items_of(const Syntax& code) {
  if (code.kind != Syntax::Kind::declarations && !code.is(Syntax::Kind::binary, ","))
    return {&code};
  return items_within(code);
}

std::vector<const Syntax*> items_within(const Syntax& code) {
  std::vector<const Syntax*> items;
  for (const Syntax& child : code.children)
    std::ranges::copy(items_of(child), std::back_inserter(items));
  return items;
}

Definition counter_of(const Syntax& loop) {
  const std::vector<const Syntax*> starts = items_of(loop[0].bare());
  for (const Syntax* start : starts) {
    const Definition definition = definition_in(start->bare());
    const auto names_it = [&](const Syntax& node) { return node.variable == definition.variable; };
    if (starts.size() == 1 || (definition.variable != nullptr &&
                               loop[2].assigns(definition.variable) && loop[1].has(names_it)))
      return definition;
  }
  return {};
}

const Syntax* sole_result_of(const Syntax& call) {
  if (!call.callee || call.callee->body.children.empty()) return nullptr;
  const Syntax& last = call.callee->body.children.back();
  return call.callee->body.find_jump("return") == &last && !last.children.empty() ? &last[0]
                                                                                  : nullptr;
}

bool has_effects(const Syntax& code) {
  using enum Syntax::Kind;
  return code.has([](const Syntax& node) {
    if (node.kind != call) return node.kind == assignment || node.kind == other;
    return !node.is_pure && (!node.callee || has_effects(node.callee->body));
  });
}

bool is_alias(const Variable& reference, const Syntax& value) {
  const Syntax& target = value.bare();
  const bool may_name_memory = target.is_place() || target.kind == Syntax::Kind::conditional;
  return reference.is_reference && may_name_memory &&
         target.type.canonical == reference.type.canonical;
}

Definitions::Definitions(const std::vector<const Syntax*>& code) {
  read_sequence(code, code.size());
}

void Definitions::read(const Syntax& code) {
  using enum Syntax::Kind;
  if (code.kind == assignment && code[0].as_variable()) assigned_.insert(code[0].as_variable());
  if (code.kind == declaration) declared_.insert(code.variable);
  if (code.kind == for_loop) {
    for (int part = 1; part < 4; ++part)
      note_uses(code[part], counter_of(code).variable, &code, loops_);
  }
  if (code.is_loop()) {
    // The other parts run in another order than they stand in, so they define nothing.
    std::vector<const Syntax*> items = items_of(code[0]);
    const std::size_t count = items.size();
    items.insert(items.end(), {&code[1], &code[2], &code[3]});
    read_sequence(items, count);
  } else if (code.kind == block) {
    const std::vector<const Syntax*> items = items_within(code);
    read_sequence(items, items.size());
  } else {
    for (const Syntax& child : code.children) read(child);
  }
  if (!code.callee) return;
  for (std::size_t k = 0; k < code.children.size(); ++k) {
    declared_.insert(code.callee->parameters[k]);
    define({code.callee->parameters[k], &code[k]}, std::array{&code.callee->body});
  }
  read(code.callee->body);
}

/// The first `defining` of them may define variables for the rest.
void Definitions::read_sequence(std::span<const Syntax* const> items, std::size_t defining) {
  for (std::size_t k = 0; k < items.size(); ++k) {
    read(*items[k]);
    if (k < defining) define(definition_in(items[k]->bare()), items.subspan(k + 1));
  }
}

/// With all its variables and calls replaced by what they stand for.
int Definitions::size_of(const Syntax& code) const {
  int size = 0;
  code.walk_deep([&](const Syntax& node) {
    const Syntax* value = value_of(node);
    size = std::min(size + (value ? sizes_.at(value) : 1), kLargestDefinition);
  });
  return size;
}

void Definitions::define(Definition definition, std::span<const Syntax* const> rest) {
  const auto [variable, value] = definition;
  if (!variable) return;
  const auto in_rest = [&](const auto& test) {
    return std::ranges::any_of(rest, [&](const Syntax* code) { return test(*code); });
  };
  const auto may_be_entered = [](const Syntax& code) {
    return code.kind == Syntax::Kind::case_label ||
           code.has([](const Syntax& node) { return node.kind == Syntax::Kind::label; });
  };
  const bool is_same_kind =
      variable->type.is_address() || value->type.canonical == variable->type.canonical;
  sizes_[value] = size_of(*value);
  if (variable->type.is_number() && !variable->is_reference && sizes_[value] == kLargestDefinition)
    return;
  Uses* uses = &values_;
  if (!is_alias(*variable, *value)) {
    if (variable->is_static || variable->is_address_taken || !is_same_kind ||
        variable->type.kind == Type::Kind::array || in_rest(may_be_entered))
      return;
    if (in_rest([&](const Syntax& code) { return code.assigns(definition.variable); })) {
      if (!variable->type.is_address() ||
          in_rest([&](const Syntax& code) { return redirects(code, definition.variable); }))
        return;
      uses = &origins_;
    }
  }
  for (const Syntax* code : rest) note_uses(*code, variable, value, *uses);
}

const Syntax* Definitions::value_of(const Syntax& use) const {
  return looked_up(values_, use);
}

const Syntax* Definitions::origin_of(const Syntax& use) const {
  return looked_up(origins_, use);
}

const Syntax* Definitions::loop_of(const Syntax& use) const {
  return looked_up(loops_, use);
}

bool Definitions::names_a_changing_variable(const Syntax& code) const {
  return code.has([&](const Syntax& node) { return node.variable && changes(node.variable); });
}

const Syntax& Definitions::resolved(const Syntax& code, bool sees_copies) const {
  const Syntax& node = code.bare();
  const bool leads_on = node.type.kind == Type::Kind::pointer ||
                        (sees_copies && node.type.kind == Type::Kind::record);
  const Syntax* next = value_of(node);
  if (next && (leads_on || is_alias(*node.variable, *next))) return resolved(*next, sees_copies);
  next = sole_result_of(node);
  return next && (leads_on || node.callee->returns_reference) ? resolved(*next, sees_copies) : node;
}

Path Definitions::element_of(const Syntax& array, const Syntax& subscript, bool sees_copies) const {
  const std::string text = is_invariant(subscript, false) ? text_of(subscript) : "";
  Path path = path_of(array, sees_copies);
  if (text.empty() || !path.root) return {};
  path.subscripts.push_back(&subscript);
  return appended(path, '[' + text + ']');
}

/// Of `*pointer`, or of its member if one is given, such as `.x`.
Path Definitions::pointee_of(const Syntax& pointer, const std::string& member,
                             bool sees_copies) const {
  const Syntax& code = resolved(pointer, sees_copies);
  if (code.is(Syntax::Kind::unary, "&")) return appended(path_of(code[0], sees_copies), member);
  if (code.is(Syntax::Kind::binary, "+") && code[1].type.is_integer())
    return appended(element_of(code[0], code[1], sees_copies), member);
  Path path = path_of(code, sees_copies);
  if (!member.empty() && code.type.container == Type::Container::none)
    return appended(path, "->" + member.substr(1));
  path.subscripts.push_back(nullptr);
  return appended(path, "[0]" + member);
}

Path Definitions::path_of(const Syntax& place, bool sees_copies) const {
  using enum Syntax::Kind;
  const Syntax& code = resolved(place, sees_copies);
  if (code.kind == variable)
    return {changes(code.variable) || code.is_hidden ? nullptr : code.variable};
  if (code.kind == subscript) return element_of(code[0], code[1], sees_copies);
  if (code.is(unary, "*")) return pointee_of(code[0], "", sees_copies);
  if (code.kind != member || code.is_hidden) return {};
  if (code.word == ".size()") {
    const Syntax& container = resolved(code[0], sees_copies);
    if (container.type.container == Type::Container::none) return {};
    return appended(path_of(container, sees_copies), code.word);
  }
  if (code.word.starts_with("->"))
    return pointee_of(code[0], '.' + code.word.substr(2), sees_copies);
  const Syntax& whole = resolved(code[0], sees_copies);
  return whole.is(unary, "*") ? pointee_of(whole[0], code.word, sees_copies)
                              : appended(path_of(whole, sees_copies), code.word);
}

bool Definitions::is_invariant(const Syntax& code, bool may_call) const {
  using enum Syntax::Kind;
  if (code.kind == literal) return true;
  if (code.kind == size) return !names_a_changing_variable(code);
  if (const Syntax* value = value_of(code))
    return code.type.is_integer() && is_invariant(*value, false);
  if (code.is_place()) return code.type.is_integer() && path_of(code, true).root != nullptr;
  const bool is_operation = code.kind == binary || code.kind == parentheses || code.kind == cast ||
                            code.kind == conditional || code.kind == unary ||
                            (code.kind == call && code.is_pure && may_call);
  return is_operation && code.type.is_number() &&
         std::ranges::all_of(code.children,
                             [&](const Syntax& part) { return is_invariant(part, may_call); });
}

std::string Definitions::text_of(const Syntax& code) const try {
  Substitution substitute = [&](const Syntax& part) -> std::optional<std::string> {
    if (part.is(Syntax::Kind::size, "length")) return std::nullopt;
    // Their values may change with a macro, and their own text is not at hand.
    if (part.kind == Syntax::Kind::size || !part.type.is_integer()) throw Refusal();
    if (const Syntax* value = value_of(part)) {
      const std::optional<std::string> special = substitute(*value);
      const std::string text = as_operand(special ? *special : spelling_of(*value, substitute));
      const bool converts = value->bare().type.canonical != part.type.canonical;
      return converts ? "((" + part.type.canonical + ')' + text + ')' : text;
    }
    return part.is_place() ? std::optional(path_of(part, true).text()) : std::nullopt;
  };
  const std::optional<std::string> special = substitute(code.bare());
  return special ? *special : spelling_of(code.bare(), substitute);
} catch (const Refusal&) {
  return {};
}

}  // namespace treadle::loops
