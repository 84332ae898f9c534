// From global indices to a rank's local ones, which have 32 bits.
#pragma once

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

}  // namespace treadle::detail
