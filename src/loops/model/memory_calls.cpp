// How the ReferenceFinder reads memcpy, memmove and memset: as loops over the elements.
#include <fmt/core.h>

#include <algorithm>

#include "loops/model/references.hpp"

namespace treadle::loops {
namespace {

const Syntax& without_casts(const Syntax& code) {
  const Syntax& node = code.bare();
  return node.kind == Syntax::Kind::cast ? without_casts(node[0]) : node;
}

int bytes_of(const Type& type) {
  return type.bits == 1 ? 1 : type.bits / 8;
}

}  // namespace

/// Nothing unless `bytes` shows that it is a multiple of `unit`.
std::optional<isl::pw_aff> ReferenceFinder::in_units(const Syntax& bytes, int unit) {
  using enum Syntax::Kind;
  const Syntax& code = bytes.bare();
  if (const Syntax* value = definitions_.value_of(code)) return in_units(*value, unit);
  if ((code.kind == size || code.is(literal, "")) && code.value && *code.value % unit == 0) {
    const bool is_of_number = code.children.empty() || code[0].type.is_number();
    built_in_ = std::max(built_in_, is_of_number ? BuiltIn::floating_point : BuiltIn::sizes);
    return number(nest_.ctx(), *code.value / unit);
  }
  // A negative count would be a huge one, which no array has.
  const auto count_in = [&](const Syntax& part) {
    const bool widens = part.kind == cast && part.type.bits == 64 && part[0].type.is_integer();
    return reader_.estimate(widens ? part[0] : part, flow_.where);
  };
  for (int side = 1; side >= 0 && code.is(binary, "*"); --side) {
    const std::optional<isl::pw_aff> factor = in_units(code[side], unit);
    if (factor && constant_of(*factor)) return count_in(code[1 - side]).mul(*factor);
  }
  return unit == 1 ? std::optional(count_in(bytes)) : std::nullopt;
}

/// Enters a loop from 0 up to `end`, and gives its counter.
Term ReferenceFinder::run_to(const isl::pw_aff& end, const Syntax& site) {
  const int depth = static_cast<int>(reader_.loops.size());
  const isl::pw_aff counter = parameter(nest_.ctx(), counter_parameter(depth));
  const isl::set where = flow_.where;
  flow_.where =
      where.intersect(counter.ge_set(number(nest_.ctx(), 0))).intersect(counter.lt_set(end));
  weights_.enter(flow_.where, where, depth);
  weights_.leave();
  reader_.loops.push_back(nullptr);
  loops_.push_back({&site});
  return {{}, counter};
}

/// Of a place of this type, which may be an array.
void ReferenceFinder::note_elements(Address address, const Syntax& site, const Type& type,
                                    bool writes) {
  const Override afterwards(flow_);
  const Override outer_loops(reader_.loops);
  const Override own_loops(loops_);
  places_.keep_in_row(address, site, flow_.where);
  address.row_bits = kNone;
  const Type* element = &type;
  for (; address.is_whole && element->kind == Type::Kind::array; element = element->element.get()) {
    built_in_ = BuiltIn::sizes;
    const int length = bytes_of(*element) / std::max(bytes_of(*element->element), 1);
    address.subscripts.push_back({run_to(number(nest_.ctx(), length), site)});
  }
  note(address, site, *element, writes);
}

void ReferenceFinder::access_bytes(const Syntax& call, int argument) {
  const Syntax& pointer = without_casts(call[argument]);
  if (!pointer.type.element || bytes_of(*pointer.type.element) == 0) {
    throw Refusal{pointer.span.begin,
                  fmt::format("it cannot be told which elements {} touches; give it a pointer to "
                              "numbers or structures",
                              call.word)};
  }
  Address address = places_.target_of(pointer, flow_.where);
  address.is_viewed = true;
  const Type* const element = pointer.type.element.get();
  const std::optional<isl::pw_aff> count = in_units(call[2], bytes_of(*element));
  if (address.is_single && !(count && constant_of(*count) == 1)) {
    throw Refusal{
        pointer.span.begin,
        fmt::format("{} may reach past one variable or member; assign that instead", call.word)};
  }

  const Override afterwards(flow_);
  const Override outer_loops(reader_.loops);
  const Override own_loops(loops_);
  if (address.is_whole && !address.is_single) {
    const isl::pw_aff end = count.value_or(reader_.any_number());
    address.subscripts.back().push_back(run_to(end, call[argument]));
    if (involves_unknowns(isl::manage(isl_set_from_pw_aff(end.copy())))) {
      add_doubt();
      if (address.doubt.empty()) address.doubt = "the length of " + call.word + " is not affine";
    }
  }
  note_elements(address, call, *element, argument == 0);
}

void ReferenceFinder::visit_memory_call(const Syntax& code) {
  const Override reached(reader_.is_reached, flow_.is_unconditional && flow_.doubts.empty());
  for (const Syntax& argument : code.children) visit(argument);
  if (code.word.find("memset") == std::string::npos) access_bytes(code, 1);
  access_bytes(code, 0);
}

}  // namespace treadle::loops
