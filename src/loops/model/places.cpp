#include "loops/model/places.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace treadle::loops {
namespace {

/// A member with more elements is an array of its own, and not just a part of a structure.
constexpr int kLongestPart = 16;

[[noreturn]] void refuse_pointer(const Syntax& code, const std::string& what) {
  throw Refusal{code.span.begin,
                what + "; index an array that the loop does not change, as in a[i * n + j]"};
}

Address viewed(Address address) {
  address.is_viewed = true;
  return address;
}

int length_of(const Type& array) {
  return array.kind == Type::Kind::array && array.element->bits > 0
             ? array.bits / std::max(array.element->bits, 8)
             : 0;
}

bool have_same_elements(const Type& first, const Type& second) {
  if (!first.element || !second.element) return false;
  const Type& a = *first.element;
  const Type& b = *second.element;
  if (a.is_number()) return b.is_number() && a.bits == b.bits;
  return a.kind == b.kind && a.bits == b.bits &&
         (a.is_address() ? have_same_elements(a, b) : a.identity && a.identity == b.identity);
}

bool has_unknowns(const Polynomial& terms) {
  return std::ranges::any_of(terms, [](const Term& term) {
    return involves_unknowns(isl::manage(isl_set_from_pw_aff(term.index.copy())));
  });
}

}  // namespace

int PlaceFinder::array_for(const Address& address, const Syntax& at) {
  const Path& path = address.path;
  if (path.root->is_thread_local) {
    throw Refusal{at.span.begin, path.text() +
                                     " is local to a thread; copy it to a local variable "
                                     "before the loop"};
  }
  Array array{.name = path.text(),
              .root = path.root,
              .path = path.members,
              .type = address.type,
              .element = address.type,
              .rank = static_cast<int>(address.subscripts.size()),
              .table = address.table,
              .pointer_member = address.pointer_member};
  const auto key = [](const Array& a) {
    return std::tie(a.root, a.path, a.rank, a.table, a.pointer_member);
  };
  const auto known =
      std::ranges::find_if(nest_.arrays, [&](const Array& a) { return key(a) == key(array); });
  if (known != nest_.arrays.end()) return static_cast<int>(known - nest_.arrays.begin());
  if (array.has_rows()) array.name = nest_.arrays[array.table].name + "[]" + array.pointer_member;
  for (int k = array.has_rows() ? nest_.arrays[array.table].rank : 0; k < array.rank; ++k)
    array.element = Type(*array.element.element);
  nest_.arrays.push_back(array);
  return static_cast<int>(nest_.arrays.size()) - 1;
}

bool PlaceFinder::has_part(const Syntax& code,
                           const std::function<bool(const Syntax&)>& wanted) const {
  return code.has_deep([&](const Syntax& node) {
    const Syntax* value = definitions_.value_of(node);
    return wanted(node) || (value && !node.variable->is_parameter && has_part(*value, wanted));
  });
}

/// As `column[k]` and `row[i] * n` do, and `start[i] + k` does not.
bool PlaceFinder::scatters(const Syntax& offset) const {
  using enum Syntax::Kind;
  const auto is_load = [&](const Syntax& node) {
    return node.is_place() && node.kind != variable && !definitions_.path_of(node, true).root;
  };
  const auto varies_inside = [&](const Syntax& node) {
    return node.kind == variable && definitions_.changes(node.variable) &&
           !definitions_.value_of(node) &&
           (reader_.loops.empty() || definitions_.loop_of(node) != reader_.loops[0]);
  };
  return has_part(offset, [&](const Syntax& node) {
    const bool picks_a_row = node.is(binary, "*") && node[0].bare().kind != literal &&
                             node[1].bare().kind != literal && has_part(node, is_load);
    return picks_a_row || (is_load(node) && has_part(node, varies_inside));
  });
}

Address PlaceFinder::offset_by(Address address, const Syntax& offset, int sign,
                               const isl::set& where) {
  if (address.is_single && offset.bare().value != 0)
    refuse_pointer(offset, "a pointer to one variable or member steps to others");
  if (!address.is_whole || address.is_single) {
    nest_.opaque_subscripts.insert(&offset);
    return address;
  }
  std::string doubt;
  const Polynomial terms = reader_.offset(offset, where, doubt);
  if (has_unknowns(terms)) {
    nest_.opaque_subscripts.insert(&offset);
    if (address.doubt.empty()) address.doubt = doubt;
  }
  address.is_scattered = address.is_scattered || scatters(offset);
  for (Term term : terms) {
    term.index = term.index.scale(sign);
    address.subscripts.back().push_back(term);
  }
  return address;
}

Address PlaceFinder::anywhere_in(Address address, const std::string& doubt) {
  if (!address.is_whole) return address;
  const int first = address.table == kNone ? 0 : nest_.arrays[address.table].rank;
  for (int k = first; k < std::ssize(address.subscripts); ++k)
    address.subscripts[k] = {{{}, reader_.any_number()}};
  address.row_bits = kNone;
  if (address.doubt.empty()) address.doubt = doubt;
  return address;
}

bool PlaceFinder::is_fixed(const Syntax& pointer, const isl::set& where) {
  const Path path = definitions_.path_of(pointer, true);
  return path.root != nullptr && reader_.admit(path, pointer, where);
}

/// Of a place that is an array or holds a pointer.
Address PlaceFinder::first_element_of(const Syntax& array, const isl::set& where) {
  const bool is_pointer = array.type.kind == Type::Kind::pointer;
  const bool is_own_array =
      is_pointer || (array.kind == Syntax::Kind::member && length_of(array.type) > kLongestPart &&
                     !whole_.contains(array.owner()) && !definitions_.changes(array.owner()));
  const Syntax* hidden = definitions_.resolved(array, true).find([](const Syntax& node) {
    return node.kind == Syntax::Kind::member && node.is_hidden;
  });
  if (hidden && is_pointer) {
    throw Refusal{array.span.begin,
                  fmt::format("the member {} is private, so no check can name it; make the loop a "
                              "method of its class, or index its data",
                              hidden->word.substr(hidden->word.find_first_not_of(".->")))};
  }
  Address address;
  if (is_own_array && is_fixed(array, where)) {
    address = {definitions_.path_of(array, true), array.type, &definitions_.resolved(array, true)};
  } else if (address = place_of(array, where, is_pointer); is_pointer) {
    if (address.subscripts.empty() || definitions_.declares(address.path.root))
      refuse_pointer(array, fmt::format("the pointer {}{} changes in the nest", address.path.text(),
                                        address.part));
    if (!address.fills_part) refuse_pointer(array, "the pointer lies in a union or an inner array");
    address = {.path = address.path,
               .type = array.type,
               .subscripts = address.subscripts,
               .table = array_for(address, array),
               .pointer_member = address.part,
               .doubt = address.doubt,
               .is_scattered = true};
  }
  address.is_single = false;
  if (!address.is_whole) {
    address.fills_part = false;
    return address;
  }
  address.row_bits = is_pointer || address.subscripts.empty() ? kNone : array.type.bits;
  address.subscripts.push_back({{{}, number(nest_.ctx(), 0)}});
  return address;
}

Address PlaceFinder::target_of(const Syntax& pointer, const isl::set& where) {
  using enum Syntax::Kind;
  const Syntax& code = pointer.bare();
  const bool keeps_type = code.kind != cast || (have_same_elements(code.type, code[0].type) &&
                                                code.type.element->bits > 0);
  if (!keeps_type || !have_same_elements(pointer.type, code.type))
    refuse_pointer(code, "the pointer changes its type");
  if (code.kind == cast || (code.kind == assignment && code.word != "="))
    return target_of(code[0], where);
  if (const Syntax* value = definitions_.value_of(code)) return viewed(target_of(*value, where));
  if (const Syntax* origin = definitions_.origin_of(code)) {
    const Address start = target_of(*origin, where);
    if (start.is_single)
      refuse_pointer(code, "a pointer to one variable or member steps to others");
    return anywhere_in(start, fmt::format("the pointer {} advances", code.word));
  }
  if (const Syntax* result = sole_result_of(code)) return viewed(target_of(*result, where));
  if (code.is(unary, "&")) {
    Address address = viewed(place_of(code[0], where));
    const Syntax& place = definitions_.resolved(code[0], false);
    address.is_single = place.kind != subscript && !place.is(unary, "*");
    return address;
  }
  if (code.is(binary, "+") || code.is(binary, "-")) {
    const int base = code[0].type.is_integer() ? 1 : 0;
    return offset_by(target_of(code[base], where), code[1 - base], code.word == "+" ? 1 : -1,
                     where);
  }
  if (!code.is_place()) refuse_pointer(code, "it cannot be told which array the pointer leads to");
  return first_element_of(code, where);
}

Address PlaceFinder::member_of(const Syntax& member, const isl::set& where, bool sees_copies) {
  const Path path = definitions_.path_of(member, false);
  if (path.root && path.subscripts.empty() && !whole_.contains(path.root))
    return {path, member.type, &member};
  const bool follows = member.word.starts_with("->");
  Address address = follows ? target_of(member[0], where) : place_of(member[0], where, sees_copies);
  address.is_whole = false;
  if (address.fills_part)
    address.part += member.is_overlaid ? ".(a union)" : '.' + member.word.substr(follows ? 2 : 1);
  address.fills_part = address.fills_part && !member.is_overlaid;
  return address;
}

Address PlaceFinder::place_of(const Syntax& place, const isl::set& where, bool sees_copies) {
  using enum Syntax::Kind;
  const Syntax& code = place.bare();
  if (code.kind == variable) {
    const Syntax* value = definitions_.value_of(code);
    const bool leads_on =
        value != nullptr &&
        (is_alias(*code.variable, *value) || (sees_copies && code.type.kind == Type::Kind::record));
    return leads_on ? place_of(*value, where, sees_copies)
                    : Address{{code.variable}, code.type, &code};
  }
  if (code.kind == subscript) {
    const Address row = target_of(code[0], where);
    const int length = length_of(code[0].bare().type);
    const Address element = offset_by(row, code[1], 1, where);
    if (length > 0 && nest_.opaque_subscripts.contains(&code[1]))
      nest_.shortest_dimension = std::min<std::int64_t>(nest_.shortest_dimension, length);
    return element;
  }
  if (code.is(unary, "*")) return target_of(code[0], where);
  if (code.kind == member) return member_of(code, where, sees_copies);
  const Syntax* result = sole_result_of(code);
  if (!result) refuse_pointer(code, "it cannot be told which memory this is");
  return place_of(*result, where, sees_copies);
}

/// People walk all the rows of an array through a pointer into the first, which C does not allow.
void PlaceFinder::keep_in_row(Address& address, const Syntax& at, const isl::set& where) try {
  if (!address.is_viewed || address.row_bits == kNone) return;
  const isl::pw_aff zero = number(nest_.ctx(), 0);
  isl::pw_aff column = zero;
  for (const auto& [factors, index] : address.subscripts.back()) {
    if (!factors.empty() || address.table != kNone) throw Refusal();
    column = column.add(index);
  }
  std::string row = address.path.text();
  const Type* element = address.type.element.get();
  for (std::size_t k = 1; k < address.subscripts.size(); ++k, element = element->element.get())
    row += "[0]";
  reader_.atomically([&] {
    const isl::pw_aff length =
        address.row_bits > 0
            ? number(nest_.ctx(), address.row_bits / std::max(element->bits, 8))
            : reader_.as_parameter(fmt::format("((long)(sizeof {0} / sizeof {0}[0]))", row), at,
                                   {Type::Kind::integer, "int", "int", 32});
    const isl::set inside = column.ge_set(zero).intersect(column.lt_set(length));
    reader_.exclude(where.intersect(column.domain()).subtract(inside), where, at, "");
  });
} catch (const Refusal&) {
  address = anywhere_in(address, "a pointer into a row may leave that row");
}

}  // namespace treadle::loops
