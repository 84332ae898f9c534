#include "loops/model/holders.hpp"

#include <algorithm>

#include "loops/model/definitions.hpp"
#include "loops/model/privates.hpp"
#include "loops/model/updates.hpp"

namespace treadle::loops {
namespace {

bool needs_holder(const Nest& nest, int a) {
  const Array& array = nest.arrays[a];
  if (array.is_variable() || array.is_private() || array.has_rows() ||
      array.scratch != Array::Scratch::no || !array.element.is_number())
    return false;
  bool is_updated = false;
  for (const Statement& statement : nest.statements) {
    for (const Access& access : statement.accesses) {
      if (access.array == a &&
          (!access.site->owns_span || !access.site->is_place() || has_effects(*access.site)))
        return false;
    }
    for (const Update& update : statement.updates)
      is_updated = is_updated || statement.accesses[update.target].array == a;
    for (const Selection& selection : statement.selections) {
      is_updated = is_updated ||
                   (selection.has_key() && statement.accesses[selection.targets[0]].array == a);
    }
  }
  if (!is_updated) return false;
  const isl::set elements = nest.footprint(a);
  return !elements.is_empty() && elements.is_singleton();
}

/// Under a condition that is not affine, a null pointer or a stray index may never be followed.
bool certainly_exists(const Nest& nest, int a) {
  const Array& array = nest.arrays[a];
  if (array.rank == 0 && array.name.find("->") == std::string::npos) return true;
  isl::set doubtful = nest.footprint(a).params();
  for (const Statement& statement : nest.statements) {
    for (const Access& access : statement.accesses) {
      if (access.array == a && access.is_certain)
        doubtful = doubtful.subtract(access.elements.range().params());
    }
  }
  return doubtful.is_empty();
}

/// The one operation that the nest does with the array, if zero is its identity. Else nothing.
std::string change_op_of(const Nest& nest, int a, bool reassociate) {
  std::set<std::string> ops;
  for (const Statement& statement : nest.statements) {
    if (std::ranges::count(statement.accesses, a, &Access::array) > 0)
      ops.insert(accumulation_in(statement, a, reassociate));
  }
  const std::string& op = *ops.begin();
  return ops.size() == 1 && (op == "+" || op == "|" || op == "^") ? op : "";
}

}  // namespace

void give_totals_holders(Nest& nest, bool reassociate) {
  for (int a = 0; a < std::ssize(nest.arrays); ++a) {
    if (!needs_holder(nest, a)) continue;
    if (!certainly_exists(nest, a)) {
      nest.arrays[a].change_op = change_op_of(nest, a, reassociate);
      if (nest.arrays[a].change_op.empty()) continue;
    }
    nest.arrays[a].holder = unused_name(nest.arrays[a].stem(), names_in_use(nest));
  }
}

}  // namespace treadle::loops
