#include "model/volumes.hpp"

#include <utility>

namespace treadle::detail {
namespace {

std::vector<int> owners_in(const Partition& vector) {
  std::vector<int> owners(vector.total());
  for (std::int64_t i = 0; i < std::ssize(owners); ++i)
    owners[i] = vector.owner(vector.to_global(i));
  return owners;
}

/// Counts the traffic of the vector that has an entry for each line. `holder(own, other)` takes the
/// owners of an entry's line and of its index.
template <class Holder>
void count_traffic(const Pattern& lines, std::span<const int> line_owners,
                   std::span<const int> index_owners, const Holder& holder, Traffic RankLoad::* of,
                   std::vector<RankLoad>& loads) {
  const std::int64_t ranks = std::ssize(loads);
  std::vector<std::int64_t> last_lines(ranks, -1);
  std::vector<bool> talk(ranks * ranks);
  for (std::int64_t line = 0; line < lines.rows; ++line) {
    const int owner = line_owners[line];
    for (const std::int32_t index : lines.columns_of(line)) {
      if (index_owners[index] == owner) continue;
      const int user = holder(owner, index_owners[index]);
      if (std::exchange(last_lines[user], line) == line) continue;
      ++(loads[user].*of).halo;
      if (user == owner) continue;
      ++(loads[user].*of).foreign;
      ++(loads[owner].*of).served;
      if (talk[owner * ranks + user]) continue;
      talk[owner * ranks + user] = true;
      ++(loads[user].*of).owners;
      ++(loads[owner].*of).users;
    }
  }
}

}  // namespace

std::vector<RankLoad> loads_of(const Pattern& a, const Pattern& transposed,
                               const Placement& placement, const Grid& grid) {
  const std::vector<int> x_owners = owners_in(placement.x);
  const std::vector<int> y_owners = owners_in(placement.y);
  std::vector<RankLoad> loads(grid.rows * grid.cols);
  for (std::int64_t i = 0; i < a.rows; ++i) {
    const int owner = y_owners[i];
    ++loads[owner].own_y;
    for (const std::int32_t j : a.columns_of(i)) {
      ++(x_owners[j] == owner ? loads[owner].interior
                              : loads[grid.holder(owner, x_owners[j])].border);
    }
  }
  count_traffic(
      a, y_owners, x_owners, [&](int y, int x) { return grid.holder(y, x); }, &RankLoad::y, loads);
  count_traffic(
      transposed, x_owners, y_owners, [&](int x, int y) { return grid.holder(y, x); }, &RankLoad::x,
      loads);
  return loads;
}

}  // namespace treadle::detail
