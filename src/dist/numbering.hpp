// From global indices to a rank's local ones, which have 32 bits.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <treadle/core/team.hpp>

#include "comm/index_map.hpp"

namespace treadle::detail {

/// Throws Error if a rank cannot number so many entries of a vector.
void check_indexable(std::int64_t count);

/// Collective. Returns a map with the owned indices of `owned`, whose ghosts are the others among
/// `global`, and writes their local numbers. `local` may be the same array.
template <class Index>
IndexMap localise(const IndexMap& owned, std::span<const Index> global, std::int32_t* local,
                  const Team& team);

/// The same for two lists.
struct Localised {
  IndexMap map;
  Buffer<std::int32_t> first;
  Buffer<std::int32_t> second;
};
Localised localise_both(const IndexMap& owned, std::span<const std::int64_t> first,
                        std::span<const std::int64_t> second, const Team& team);

/// Collective. The elements at any global indices, of a vector of which each rank has its `own`.
template <class U>
Buffer<U> values_at(const IndexMap& map, const U* own, std::span<const std::int64_t> global,
                    const Team& team) {
  Buffer<std::int32_t> local(std::ssize(global));
  Buffer<U> held;
  const U* const all = localise(map, global, local.data(), team).ghosted(own, held);
  Buffer<U> values(local.size());
  std::ranges::transform(local, values.begin(), [=](std::int32_t k) { return all[k]; });
  return values;
}

}  // namespace treadle::detail
