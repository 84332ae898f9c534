// How threads share a product that uses each entry of the lower triangle twice.
//
// A chunk of rows sets its own part of y. What its blocks add to earlier rows goes to a spill of
// its own, and a second step adds the spills to y in chunk order. Chunks are cut from the pattern
// alone, so the bits do not depend on the number of threads.
#pragma once

#include <cstdint>
#include <vector>

#include "sparse/formats/nodes.hpp"

namespace treadle::detail {

struct LowerChunk {
  std::int64_t first_node;
  std::int64_t end_node;
  std::int64_t first_row;
  std::int64_t end_row;
  /// The rows that the spill stands for. They run a little past first_row, because a block that
  /// starts before that row may end after it.
  std::int64_t first_spilled;
  std::int64_t end_spilled;
  std::int64_t spill_start;  ///< with all spills laid end to end

  std::int64_t spill_end() const { return spill_start + end_spilled - first_spilled; }
};

/// The lowest column of each of some equally heavy runs of rows.
class LowerReach {
 public:
  LowerReach(const Pattern& a, const Team& team);

  /// As many chunks as keep the spills small.
  std::vector<LowerChunk> chunks(const Nodes& nodes) const;

 private:
  std::vector<LowerChunk> joined(std::int64_t count, const Nodes& nodes) const;

  std::int64_t entries_;
  std::vector<std::int64_t> bounds_;
  std::vector<std::int32_t> lowest_;
};

}  // namespace treadle::detail
