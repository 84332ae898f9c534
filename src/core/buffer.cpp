#include <treadle/core/buffer.hpp>

#include <atomic>
#include <cstdlib>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <treadle/core/prefetch.hpp>

namespace treadle::detail {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

// Arrays that all began on a huge page would compete for the same cache sets when a loop walks
// them side by side, so each begins a different number of lines in.
std::size_t next_stagger() {
  constexpr std::size_t kPositions = 16;
  constexpr std::size_t kStep = (64 + 5) * kCacheLine;
  static std::atomic<std::size_t> turn;
  return turn.fetch_add(1, std::memory_order_relaxed) % kPositions * kStep;
}

}  // namespace

Allocation::Allocation(std::size_t bytes) {
  if (bytes == 0) return;
  const bool huge = bytes >= kHugePage;
  const std::size_t stagger = huge ? next_stagger() : 0;
  void* block = nullptr;
  if (posix_memalign(&block, huge ? kHugePage : kCacheLine, bytes + stagger) != 0) {
    throw std::bad_alloc();
  }
  block_.reset(block);
  start_ = static_cast<std::byte*>(block) + stagger;
#ifdef __linux__
  if (huge) madvise(block, bytes + stagger, MADV_HUGEPAGE);
#endif
}

void Allocation::Free::operator()(void* block) const {
  std::free(block);  // NOLINT(*-no-malloc): pairs with posix_memalign
}

}  // namespace treadle::detail
