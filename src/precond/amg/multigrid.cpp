#include "precond/amg/multigrid.hpp"

#include <span>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace treadle::detail {

std::string describe_levels(std::span<const std::int64_t> rows, bool is_single, int block) {
  const char* const precision = is_single ? "single" : "double";
  const std::string nodes = block > 1 ? fmt::format(", with {} unknowns a node", block) : "";
  if (rows.size() == 1)
    return fmt::format("Multigrid has one level, in {} precision{}.", precision, nodes);
  return fmt::format("Multigrid has {} levels in {} precision, of {} rows{}.", rows.size(),
                     precision, fmt::join(rows, ", "), nodes);
}

#define TREADLE_INSTANTIATE(T)                                                \
  template AnyPrecond<T> make_multigrid(const Host&, const PrecondMatrix<T>&, \
                                        const PrecondOptions<T>&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
