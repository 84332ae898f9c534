#include "dist/numbering.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <treadle/core/error.hpp>
#include <treadle/scan/sort.hpp>

#include "sparse/csr/assemble.hpp"

namespace treadle::detail {

void check_indexable(std::int64_t count) {
  if (count <= kMaxDimension) return;
  throw Error(fmt::format("a rank would work with {} entries of a vector, and can index {}", count,
                          kMaxDimension));
}

template <class Index>
IndexMap localise(const IndexMap& owned, std::span<const Index> global, std::int32_t* local,
                  const Team& team) {
  const auto is_foreign = [&](std::int64_t index) { return !owned.owns(index); };
  Buffer<std::int64_t> foreign(std::ranges::count_if(global, is_foreign));
  Buffer<std::int64_t> origins(foreign.size());
  for (std::int64_t k = 0, found = 0; k < std::ssize(global); ++k) {
    if (is_foreign(global[k])) {
      foreign[found] = global[k];
      origins[found++] = k;
    } else {
      local[k] = static_cast<std::int32_t>(global[k] - owned.first());
    }
  }
  radix_sort(foreign, origins, {.threads = team.size()});
  std::vector<std::int64_t> ghosts;
  for (std::int64_t k = 0; k < foreign.size(); ++k) {
    if (ghosts.empty() || foreign[k] != ghosts.back()) ghosts.push_back(foreign[k]);
    local[origins[k]] = static_cast<std::int32_t>(owned.owned() + std::ssize(ghosts) - 1);
  }
  check_indexable(owned.owned() + std::ssize(ghosts));
  return owned.with_ghosts(std::move(ghosts));
}

template IndexMap localise(const IndexMap&, std::span<const std::int32_t>, std::int32_t*,
                           const Team&);
template IndexMap localise(const IndexMap&, std::span<const std::int64_t>, std::int32_t*,
                           const Team&);

}  // namespace treadle::detail
