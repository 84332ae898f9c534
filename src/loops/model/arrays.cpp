#include "loops/model/arrays.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/model/flat_index.hpp"

namespace treadle::loops {
namespace {

/// Whether `inner` lies in the memory of `outer`, or is found through a pointer there.
bool is_reached_through(const Array& inner, const Array& outer) {
  if (&inner == &outer || inner.root != outer.root || inner.has_rows() || outer.has_rows() ||
      !inner.path.starts_with(outer.path))
    return false;
  const std::string rest = inner.path.substr(outer.path.size());
  return !rest.empty() && names_in(rest.substr(0, 1)).empty();
}

void check_names(const Nest& nest, const std::vector<std::vector<Reference*>>& by_array) {
  const auto is_size = [&](const Array& array) {
    return array.rank == 0 && nest.parameters.contains(array.name);
  };
  for (int a = 0; a < std::ssize(nest.arrays); ++a) {
    const Array& inner = nest.arrays[a];
    if (is_size(inner) && inner.is_written) throw Unsettled{inner.name};
    for (const Array& outer : nest.arrays) {
      if (!is_reached_through(inner, outer) || !(inner.is_written || outer.is_written)) continue;
      if (is_size(inner)) throw Unsettled{inner.name};
      // The run-time check tells whether a pointer leads back.
      const bool is_elsewhere = (inner.rank > 0 && inner.type.kind == Type::Kind::pointer) ||
                                inner.path.find("->", outer.path.size() + 1) != std::string::npos;
      if (is_elsewhere || by_array[a].empty()) continue;
      throw Refusal{by_array[a][0]->site->span.begin,
                    fmt::format("{} is used both by this name and as a part of {}; keep to one way",
                                inner.name, outer.name)};
    }
  }
}

void restrict_domain(const Nest& nest, Statement& statement) {
  const isl::ctx ctx = nest.ctx();
  for (const auto& [name, value] : nest.pinned) {
    if (std::ranges::count(parameters_of(statement.domain), name) == 0) continue;
    statement.domain =
        statement.domain.intersect_params(parameter(ctx, name).eq_set(number(ctx, value)));
  }
  // isl adds and composes affine functions only if they list the same parameters.
  statement.domain = isl::manage(isl_set_align_params(
      isl_set_drop_unused_params(statement.domain.release()), parameter_space(nest).release()));
}

Access access_of(const Reference& reference, const Statement& statement) {
  const isl::set elements = elements_of(reference);
  const isl::set own = within_depth(elements, statement.depth());
  const isl::map map =
      own.unbind_params_insert_domain(counters_tuple(own.ctx(), statement.depth(), statement.name))
          .intersect_domain(statement.domain)
          .coalesce();
  const bool is_exact =
      reference.doubt.empty() && (reference.loops.empty() || map.is_single_valued());
  return {.array = reference.array,
          .writes = reference.writes,
          .is_certain = reference.is_certain && is_exact,
          .site = reference.site,
          .elements = map,
          .part = reference.part,
          .is_exact = is_exact,
          .is_reached = reference.doubt.empty() &&
                        (reference.doubts.empty() || reference.is_in_both_branches),
          .doubt = reference.doubt,
          .is_scattered = reference.is_scattered,
          .reads_own_value = reference.reads_own_value};
}

bool is_bounded(const Nest& nest, int a) {
  const Array& array = nest.arrays[a];
  const int first = array.has_rows() ? nest.arrays[array.table].rank : 0;
  const int count = array.rank == 0 ? 0 : 1 + static_cast<int>(array.row_lengths.size());
  isl_set* elements = nest.footprint(a).release();
  elements = isl_set_project_out(elements, isl_dim_set, first + count, array.rank - first - count);
  elements = isl_set_project_out(elements, isl_dim_set, 0, first);
  return isl_set_is_bounded(shadow(isl::manage(elements)).get()) == isl_bool_true;
}

/// Adds null for one in whose place a pointer would mean something else.
void add_mentions(const Syntax& code, const Syntax& user, bool is_indexed, const Array& array,
                  const Definitions& definitions, std::vector<const Syntax*>& mentions) {
  using enum Syntax::Kind;
  if (code.kind == size || code.is(member, ".size()")) return;
  const Path path =
      code.is_place() && !definitions.value_of(code) ? definitions.path_of(code, true) : Path();
  if (path.root == array.root && path.members == array.path) {
    const bool is_pointer = array.type.container == Type::Container::none &&
                            user.type.kind == Type::Kind::pointer && user.is(cast, "");
    mentions.push_back(
        code.owns_span && !has_effects(code) && (is_pointer || is_indexed) ? &code : nullptr);
    return;
  }
  for (const Syntax& child : code.children)
    add_mentions(child, code, code.is(cast, "") ? is_indexed : code.kind == subscript, array,
                 definitions, mentions);
}

std::vector<const Syntax*> mentions_of(const Nest& nest, int a, const References& references,
                                       const Definitions& definitions) {
  const Array& array = nest.arrays[a];
  if (!array.is_written || array.rank == 0 || array.has_rows()) return {};
  std::vector<const Syntax*> all;
  for (std::size_t s = 0; s < nest.statements.size(); ++s) {
    std::vector<const Syntax*> own;
    add_mentions(*nest.statements[s].code, *nest.statements[s].code, false, array, definitions,
                 own);
    const auto goes_another_way = [&](const Reference& reference) {
      return reference.array == a && std::ranges::count(own, reference.base) == 0;
    };
    if (std::ranges::any_of(references[s], goes_another_way)) return {};
    all.insert(all.end(), own.begin(), own.end());
  }
  return std::ranges::count(all, nullptr) == 0 ? all : std::vector<const Syntax*>();
}

}  // namespace

void add_accesses(Nest& nest, References& references, AffineReader& reader,
                  const Definitions& definitions) {
  std::vector<std::vector<Reference*>> by_array(nest.arrays.size());
  for (std::vector<Reference>& list : references) {
    for (Reference& reference : list) by_array[reference.array].push_back(&reference);
  }
  for (std::size_t a = 0; a < by_array.size(); ++a)
    nest.arrays[a].is_written = std::ranges::any_of(by_array[a], &Reference::writes);
  check_names(nest, by_array);
  for (std::size_t a = 0; a < by_array.size(); ++a)
    make_subscripts_affine(nest.arrays[a], by_array[a], reader);
  for (std::size_t s = 0; s < nest.statements.size(); ++s) {
    Statement& statement = nest.statements[s];
    restrict_domain(nest, statement);
    for (const Reference& reference : references[s])
      statement.accesses.push_back(access_of(reference, statement));
  }
  const bool is_irregular = nest.is_irregular();
  for (int a = 0; a < std::ssize(nest.arrays); ++a) {
    nest.arrays[a].is_bounded = !is_irregular || is_bounded(nest, a);
    nest.arrays[a].mentions = mentions_of(nest, a, references, definitions);
  }
}

}  // namespace treadle::loops
