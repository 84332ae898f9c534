// A scanner knows a scan's arrays and operation, and works on one block of them. The algorithms
// know only this of it:
//
//   s.total(block)           the block's own Total; it may also write outputs that need no carry
//   s.absorb(carry, total)   moves a Carry past a block
//   s.finish(block, carry)   writes the block's outputs
//
// Each is called once a block, in that order. Blocks are the same at any thread count, and a carry
// is always the totals before it folded from the left, so the results have the same bits too.
#pragma once

#include <algorithm>
#include <cstdint>

#include <treadle/core/team.hpp>

namespace treadle::detail {

enum class ScanKind : std::uint8_t { inclusive, exclusive };

/// Small enough to stay in a core's own cache between being totalled and being finished.
inline constexpr std::int64_t kScanBlock = 1 << 14;

struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  std::int64_t size() const { return end - begin; }
};

inline std::int64_t scan_blocks(std::int64_t size) {
  return ceil_div(size, kScanBlock);
}

inline Range scan_block(std::int64_t block, std::int64_t size) {
  return {block * kScanBlock, std::min(size, (block + 1) * kScanBlock)};
}

}  // namespace treadle::detail
