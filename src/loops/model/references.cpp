#include "loops/model/references.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "loops/c/library.hpp"
#include "loops/model/loop_head.hpp"

namespace treadle::loops {
namespace {

[[noreturn]] void refuse(const Syntax& code, std::string reason) {
  throw Refusal{code.span.begin, std::move(reason)};
}

bool holds_pointers(const Type& type, const Layouts& layouts) {
  if (type.kind == Type::Kind::array) return holds_pointers(*type.element, layouts);
  if (type.kind != Type::Kind::record) return type.kind == Type::Kind::pointer;
  return std::ranges::any_of(layouts.at(type.identity), [&](const Field& field) {
    return field.type.identity == type.identity
               ? type.canonical.find("_Complex") == std::string::npos
               : holds_pointers(field.type, layouts);
  });
}

}  // namespace

isl::set elements_of(const Reference& reference) {
  isl::set elements = isl::manage(isl_set_from_params(reference.where.copy()));
  for (const Polynomial& subscript : reference.subscripts) {
    isl::pw_aff sum = number(elements.ctx(), 0);
    for (const Term& term : subscript) sum = sum.add(term.index);
    elements =
        isl::manage(isl_set_flat_product(elements.release(), isl_set_from_pw_aff(sum.release())));
  }
  return elements;
}

std::vector<Reference> ReferenceFinder::references_in(Statement& statement, const isl::set& where) {
  statement_ = &statement;
  found_.clear();
  flow_ = {where};
  loops_.clear();
  assigned_at_jumps_.clear();
  weights_ = {};
  stack_bytes_ = 0;
  visit(*statement.code);
  weights_.give_to(statement);
  assigned_at_jumps_.push_back(flow_.assigned);
  for (Reference& reference : found_) {
    const auto has_it = [&](const std::set<int>& set) { return set.contains(reference.array); };
    if (reference.writes && std::ranges::all_of(assigned_at_jumps_, has_it))
      reference.is_certain = true;
  }
  return found_;
}

/// Whether it has the counter of a loop whose bounds are not affine.
bool ReferenceFinder::follows_data(const isl::pw_aff& index) const {
  const isl::set values = isl::manage(isl_set_from_pw_aff(index.copy()));
  const std::vector<std::string> names = parameters_of(values);
  for (int k = 0; k < std::ssize(loops_); ++k) {
    if (!loops_[k].is_affine &&
        std::ranges::count(names, counter_parameter(statement_->depth() + k)) > 0)
      return true;
  }
  return false;
}

/// The model takes all pointers to stay as they are, but for those in variables.
void ReferenceFinder::check_store(const Syntax& site, const Type& type, bool is_variable) {
  if (!holds_pointers(type, nest_.unit->layouts)) return;
  if (!type.is_address() && !store_of_pointers_) store_of_pointers_ = &site;
  if (type.is_address() && !is_variable)
    refuse(site, "a pointer is stored; set the pointers in a loop of their own");
}

void ReferenceFinder::note(Address address, const Syntax& site, const Type& type, bool writes) {
  const Variable* root = address.path.root;
  const bool is_own_storage = address.path.members.empty() && address.table == kNone &&
                              (address.subscripts.empty() || root->type.kind == Type::Kind::array);
  if (is_own_storage) nest_.owners[&site] = root;
  if ((definitions_.declares(root) && !modelled_.contains(root)) ||
      (address.base && address.base->is_hidden))
    return;
  if (writes) check_store(site, type, site.kind == Syntax::Kind::variable && address.base == &site);
  places_.keep_in_row(address, site, flow_.where);
  isl::set where = flow_.where;
  for (const Polynomial& subscript : address.subscripts) {
    for (const Term& term : subscript) {
      where = where.intersect(term.index.domain());
      if (address.doubt.empty() && follows_data(term.index))
        address.doubt = "data decide where its loop starts or ends";
    }
  }
  const int array = places_.array_for(address, site);
  const bool is_certain = flow_.is_unconditional && flow_.doubts.empty() && loops_.empty();
  found_.push_back({.array = array,
                    .writes = writes,
                    .is_certain = is_certain && address.is_whole,
                    .site = &site,
                    .where = where,
                    .subscripts = address.subscripts,
                    .reads_own_value = !writes && flow_.assigned.contains(array),
                    .part = address.part,
                    .fills_part = address.fills_part,
                    .doubt = address.doubt,
                    .is_scattered = address.is_scattered || reader_.loops.size() < 2,
                    .base = address.base,
                    .doubts = flow_.doubts,
                    .loops = loops_});
  if (writes && site.kind == Syntax::Kind::variable && address.base == &site)
    flow_.assigned.insert(array);
}

/// Whether the model has no access for it.
bool ReferenceFinder::is_counter_or_constant(const Syntax& place, bool writes) {
  const auto loop = std::ranges::find(reader_.loops, definitions_.loop_of(place));
  if (loop - reader_.loops.begin() < statement_->depth()) {
    if (is_in_callee_) {
      refuse(place, fmt::format("the loop counter {} is used as a global; pass it as an argument",
                                place.word));
    }
    return true;
  }
  if (writes ||
      (place.variable && definitions_.changes(place.variable) && !place.variable->is_reference))
    return false;
  const Path path = definitions_.path_of(place, false);
  if (path.root && path.root->is_thread_local)
    places_.array_for({path}, place);  // which refuses it
  if (place.type.kind == Type::Kind::pointer)
    return path.root != nullptr && places_.is_fixed(place, flow_.where);
  return place.is(Syntax::Kind::member, ".size()") ||
         (is_in_subscript_ && path.root != nullptr && nest_.parameters.contains(path.text()));
}

void ReferenceFinder::access(const Syntax& place, bool writes) {
  if (place.type.is_volatile)
    refuse(place, "the access is volatile or atomic; work on a plain copy");
  const Override reached(reader_.is_reached, flow_.is_unconditional && flow_.doubts.empty());
  const bool is_ignored = is_counter_or_constant(place, writes);
  const Address address = is_ignored ? Address() : places_.place_of(place, flow_.where);
  // That of `x += 1` has been visited for the read.
  if (!writes || found_.empty() || found_.back().site != &place) visit_operands(place);
  if (is_ignored) return;
  if (place.type.kind == Type::Kind::array) {
    note_elements(address, place, place.type, writes);
  } else {
    note(address, place, place.type, writes);
  }
}

/// All that is evaluated to find a place.
void ReferenceFinder::visit_operands(const Syntax& place) {
  using enum Syntax::Kind;
  const Syntax& code = place.bare();
  const Override inside(is_in_subscript_, true);
  if (code.kind == call) {
    visit_call(code);
  } else if (code.kind == member && !code[0].type.is_address()) {
    visit_operands(code[0]);
  } else if (code.is_place()) {
    for (const Syntax& child : code.children) visit(child);
  } else {
    visit(code);
  }
}

/// Of a variable or a parameter. A reference reads nothing yet.
void ReferenceFinder::visit_value(const Variable& variable, const Syntax& value) {
  if (is_alias(variable, value)) {
    visit_operands(value);
    return;
  }
  const Syntax& made = value.bare();
  const bool is_temporary =
      !made.is_place() && (made.kind == Syntax::Kind::call || made.kind == Syntax::Kind::list);
  if (variable.is_reference && !variable.is_read_only && !is_temporary)
    refuse(value,
           "a reference has another type than its target, such as a base class; give it the same");
  if (variable.is_reference) {
    visit_copied(value);
  } else {
    visit(value);
  }
}

/// Of a value that is stored, which may be all of a std::array.
void ReferenceFinder::visit_copied(const Syntax& value) {
  if (value.bare().is_place() && value.type.container == Type::Container::array) {
    access(value.bare(), false);
  } else {
    visit(value);
  }
}

void ReferenceFinder::check_size(const Syntax& declaration) {
  const std::string reason =
      fmt::format("the local {} may not fit the stack of a thread; allocate it before the loop",
                  declaration.variable->name);
  const Type* type = &declaration.type;
  if (type->kind == Type::Kind::array && type->bits == 0) {
    // Up to four arrays of variable length share the room.
    if (declaration.lengths.size() != 1 || type->element->bits == 0) refuse(declaration, reason);
    const isl::pw_aff length =
        reading("the length of " + declaration.variable->name, "allocate the array before the loop",
                [&] { return reader_.value(declaration.lengths[0], flow_.where); });
    const int most = kLargestLocal / 4 / std::max(type->element->bits / 8, 1);
    reader_.exclude(flow_.where.intersect(length.gt_set(number(nest_.ctx(), most))), flow_.where,
                    declaration, reason);
    stack_bytes_ += kLargestLocal / 4;
  }
  if (!declaration.variable->is_static) stack_bytes_ += type->bits / 8;
  if (stack_bytes_ > kLargestLocal + kLargestLocal / 16) refuse(declaration, reason);
}

void ReferenceFinder::visit_declaration(const Syntax& code) {
  const Variable& variable = *code.variable;
  if (variable.is_static && !variable.is_const)
    refuse(code, fmt::format("{} is static, so all iterations share it; make it automatic",
                             variable.name));
  if (variable.has_cleanup && nest_.unit->is_cxx)
    refuse(code, fmt::format("the class of {} may own memory or have side effects; use numbers, "
                             "arrays or plain structures",
                             variable.name));
  if (variable.has_cleanup)
    refuse(code,
           fmt::format("the cleanup of {} may have side effects; call it yourself", variable.name));
  if (!variable.is_reference) check_size(code);
  if (code.children.empty()) return;
  visit_value(variable, code[0]);
  if (modelled_.contains(&variable)) {
    found_.push_back({.array = places_.array_for({{&variable}, code.type}, code),
                      .writes = true,
                      .site = &code,
                      .where = flow_.where});
  }
}

void ReferenceFinder::visit_callee(const Syntax& call) try {
  const Override inside(is_in_callee_, true);
  const Override outside(is_in_subscript_, false);
  const Override afterwards(flow_);
  const Override unwound(stack_bytes_);
  const Override own_jumps(assigned_at_jumps_);
  const Syntax* result = call.callee->returns_reference ? sole_result_of(call) : nullptr;
  for (const Syntax& item : call.callee->body.children) {
    if (result && &item == &call.callee->body.children.back()) {
      visit_operands(*result);
    } else {
      visit(item);
    }
  }
} catch (Refusal& refusal) {
  refusal.reason = fmt::format("in {}, {}", call.word, refusal.reason);
  throw;
}

void ReferenceFinder::visit_call(const Syntax& code) {
  if (is_abort(code)) return;
  if (is_memory_call(code)) {
    visit_memory_call(code);
    return;
  }
  if (!code.callee && !code.is_pure) {
    refuse(code, fmt::format("the call of {} may have side effects, as it {}; move the call out of "
                             "the loop{}",
                             code.word.empty() ? "a function" : code.word, code.mystery,
                             code.mystery.starts_with("has no body") && !code.is_library_call
                                 ? ", or define it in this file"
                                 : ""));
  }
  for (std::size_t k = 0; k < code.children.size(); ++k) {
    if (code.callee) {
      visit_value(*code.callee->parameters[k], code[k]);
    } else {
      visit(code[k]);
    }
  }
  if (!code.is_pure) {
    visit_callee(code);
  } else if (code.callee && code.callee->body.has_deep(&Syntax::is_loop)) {
    // Only its work matters.
    const Weights before = weights_;
    try {
      reader_.atomically([&] { visit_callee(code); });
    } catch (const Refusal&) {
      weights_ = before;
      weights_.enter(code, nest_.ctx());
      weights_.leave();
    }
  }
}

void ReferenceFinder::check_construct(const Syntax& code) const {
  using enum Syntax::Kind;
  const auto varies = [&](const Syntax& length) {
    return definitions_.names_a_changing_variable(length);
  };
  if (std::ranges::any_of(code.lengths, varies) && !is_in_callee_)
    refuse(code, "the length in a type changes in the nest; use the greatest for all iterations");
  if (code.kind == cast && code[0].type.is_address() && code.type.bits > 1 &&
      code.type.is_integer())
    refuse(code, "an address is used as a number; use an index");
  if (code.kind == other || code.kind == label || code.kind == case_label)
    refuse(code, fmt::format("{} cannot be analysed; write the loop without it", code.word));
}

void ReferenceFinder::visit(const Syntax& code) {
  using enum Syntax::Kind;
  check_construct(code);
  if (code.kind == size) return;
  if (code.is_place() && code.type.kind != Type::Kind::array) {
    access(code, false);
  } else if (code.is_place() || code.is(unary, "&")) {
    visit_operands(code.is_place() ? code : code[0]);
  } else if (code.kind == assignment) {
    if (code.children.size() > 1) visit_copied(code[1]);
    if (code.word != "=") access(code[0].bare(), false);
    access(code[0].bare(), true);
  } else if (code.is_choice()) {
    visit_choice(code);
  } else if (code.is_loop()) {
    visit_loop(code);
  } else if (code.kind == selection) {
    visit_selection(code);
  } else if (code.kind == jump) {
    visit_jump(code);
  } else if (code.kind == declaration) {
    visit_declaration(code);
  } else if (code.kind == call) {
    visit_call(code);
  } else if (code.kind == list) {
    for (const Syntax& child : code.children) visit_copied(child);
  } else {
    for (const Syntax& child : code.children) visit(child);
  }
}

}  // namespace treadle::loops
