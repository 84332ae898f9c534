// How threads share a product that uses each entry of the lower triangle twice.
//
// A chunk of rows sets its own part of y. What its entries add to earlier rows goes to a spill of
// its own, and a second step adds the spills to y in chunk order. Chunks are cut from the pattern
// alone, so the bits do not depend on the number of threads.
#pragma once

#include <cstdint>
#include <vector>

#include "sparse/rows.hpp"

namespace treadle::detail {

struct LowerChunk {
  std::int64_t first_reached;  ///< the spill stands for the rows from here up to first_row
  std::int64_t first_row;
  std::int64_t end_row;
  std::int64_t spill_end;  ///< where its spill ends, with all of them laid end to end

  std::int64_t spill_size() const { return first_row - first_reached; }
};

/// The lowest column of each of some equally heavy runs of rows.
class LowerReach {
 public:
  LowerReach(const Pattern& a, const Team& team);

  /// As many chunks as keep the spills small, with all bounds on multiples of `block_size`.
  std::vector<LowerChunk> chunks(std::int64_t block_size) const;

 private:
  std::vector<LowerChunk> joined(std::int64_t count, std::int64_t block_size) const;

  std::int64_t entries_;
  std::vector<std::int64_t> bounds_;
  std::vector<std::int64_t> lowest_;
};

}  // namespace treadle::detail
