#pragma once

#include <cstddef>
#include <cstdint>

namespace treadle::detail {

inline constexpr std::size_t kCacheLine = 64;

/// Asks for the `kBytes` that lie `ahead` bytes after `at`, which may be past the end of the array.
/// Hardware prefetchers keep too few lines in flight for one core to get its share of memory.
template <std::size_t kBytes = kCacheLine>
[[gnu::always_inline]] inline void prefetch(const void* at, std::size_t ahead) {
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(at) + ahead;
  for (std::size_t line = 0; line < kBytes; line += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const void*>(first + line));  // NOLINT(*-no-int-to-ptr)
  }
}

}  // namespace treadle::detail
