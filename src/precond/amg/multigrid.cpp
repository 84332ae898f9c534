#include "precond/amg/multigrid.hpp"

#include <span>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace treadle::detail {

std::string describe_levels(const HierarchyFacts& facts) {
  const char* const precision = facts.is_single ? "single" : "double";
  std::string how = facts.is_classical ? ", by classical interpolation" : "";
  if (facts.block > 1) how = fmt::format(", with {} unknowns a node", facts.block);
  if (facts.has_rigid_motions) how += " and rigid motions";
  if (!facts.ranks.empty())
    how += fmt::format(", on {} of the ranks", fmt::join(facts.ranks, ", "));
  if (facts.rows.size() == 1)
    return fmt::format("Multigrid has one level, in {} precision{}.", precision, how);
  return fmt::format("Multigrid has {} levels in {} precision, of {} rows{}.", facts.rows.size(),
                     precision, fmt::join(facts.rows, ", "), how);
}

#define TREADLE_INSTANTIATE(T)                                                \
  template AnyPrecond<T> make_multigrid(const Host&, const PrecondMatrix<T>&, \
                                        const PrecondOptions<T>&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
