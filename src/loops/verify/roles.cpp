#include "loops/verify/roles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/model/definitions.hpp"

namespace treadle::loops {
namespace {

std::string layout_at(const Nest& nest, const Type& type, std::int64_t offset, std::int64_t count) {
  const int bytes = std::max(type.bits / 8, 1);
  if (type.is_number()) {
    const char kind = type.bits == 1 ? 'b' : 'i';
    return fmt::format("{}{}*{}@{} ", type.is_integer() ? kind : 'f', bytes, count, offset);
  }
  if (type.kind != Type::Kind::record) return {};
  const std::vector<Field>& fields = nest.unit->layouts.at(type.identity);
  if (fields.size() == 1 && fields[0].type.identity == type.identity) {
    const bool is_the_librarys = type.canonical.starts_with("std::");
    return is_the_librarys ? "" : fmt::format("r1*{}@{} ", bytes * count, offset);
  }
  std::string text;
  for (std::int64_t k = 0; k < count; ++k) {
    for (const Field& field : fields)
      text += layout_at(nest, field.type, offset + k * bytes + field.offset, field.count);
  }
  return text;
}

void add_sites(const Syntax& code, const Definitions& definitions, std::set<const Syntax*>& sites) {
  code.walk_deep([&](const Syntax& node) {
    const Syntax* value = definitions.value_of(node);
    if (sites.insert(&node).second && value) add_sites(*value, definitions, sites);
  });
}

}  // namespace

std::string layout_of(const Nest& nest, const Type& element) {
  return '"' + layout_at(nest, element, 0, 1) + '"';
}

std::set<int> arrays_of_offsets(const Nest& nest) {
  const Definitions definitions(nest.code);
  std::set<const Syntax*> sites;
  for (const Statement& statement : nest.statements) {
    statement.code->walk_deep([&](const Syntax& node) {
      const Definition start = definition_in(node);
      const auto advances = [&](const Syntax& step) {
        return (step.is(Syntax::Kind::assignment, "++") ||
                step.is(Syntax::Kind::assignment, "--")) &&
               step[0].as_variable() == start.variable;
      };
      if (start.variable && nest.code[0]->has_deep(advances))
        add_sites(*start.value, definitions, sites);
    });
    for (const Access& access : statement.accesses) {
      if (!access.writes || access.is_scattered || access.doubt.empty()) continue;
      const Syntax& site = *access.site;
      add_sites(site.kind == Syntax::Kind::call ? site[0] : site, definitions, sites);
    }
  }
  std::set<int> arrays;
  for (const Statement& statement : nest.statements) {
    for (const Access& access : statement.accesses) {
      if (sites.contains(access.site) && !nest.arrays[access.array].is_written)
        arrays.insert(access.array);
    }
  }
  return arrays;
}

}  // namespace treadle::loops
