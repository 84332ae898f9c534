#pragma once

#include <cstdint>
#include <span>

#include <treadle/core/team.hpp>

namespace treadle::detail {

inline constexpr std::int64_t kMostListNodes = (std::int64_t{1} << 32) - 1;

/// Refuses more than `most` nodes, and a link that is neither a node nor -1.
template <class Index>
void check_links(const char* name, std::span<const Index> links, std::int64_t most,
                 const Team& team);

/// Fills `ranks` for links that have been checked. Returns false if some nodes lie on a cycle.
template <class Index>
bool rank_lists(std::span<const Index> next, std::span<std::int64_t> ranks, const Team& team);

}  // namespace treadle::detail
