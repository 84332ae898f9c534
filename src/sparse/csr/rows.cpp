#include "sparse/csr/rows.hpp"

namespace treadle::detail {

std::vector<std::int64_t> split_rows(const Pattern& a, std::int64_t row_weight,
                                     std::int64_t parts) {
  return split_evenly(a.rows, parts,
                      [&](std::int64_t row) { return a.offsets[row] + row_weight * row; });
}

std::vector<std::int64_t> runs_of_rows(const Pattern& a) {
  constexpr std::int64_t kEntriesPerRun = 1 << 17;
  return split_rows(a, 1, 2 * (1 + a.nonzeros() / kEntriesPerRun));
}

void for_rows(const Pattern& a, const Team& team,
              const std::function<void(std::int64_t, std::int64_t)>& work) {
  const auto bounds = runs_of_rows(a);
  team_for(a, team).for_each(std::ssize(bounds) - 1,
                             [&](std::int64_t r) { work(bounds[r], bounds[r + 1]); });
}

}  // namespace treadle::detail
