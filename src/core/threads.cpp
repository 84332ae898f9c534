#include <treadle/core/threads.hpp>

#include <treadle/core/team.hpp>

#include "core/os/memory.hpp"

namespace treadle {

int reserve_threads(ThreadOptions options) {
  constexpr std::int64_t kBytesAThread = 128 << 20;  // about twice its stack and malloc arena
  if (!detail::address_space_is_limited()) return options.threads;
  const detail::Team team(std::clamp<std::int64_t>(detail::address_space_left() / kBytesAThread, 1,
                                                   detail::Team(options.threads).size()));
  team.for_each(team.size(), [](std::int64_t) {});
  return team.size();
}

}  // namespace treadle
