// Threaded symmetric SpMV by local buffers.
//
// A chunk of rows sets its own part of y. What its transposed blocks add to earlier rows goes to a
// private buffer, and a reduction then adds the buffers to y in chunk order. Chunks are cut from
// the pattern alone, so the bits do not depend on the number of threads.
#pragma once

#include <cstdint>
#include <vector>

#include "sparse/formats/nodes.hpp"

namespace treadle::detail {

struct SymmetricChunk {
  std::int64_t first_node;
  std::int64_t end_node;
  std::int64_t first_row;
  std::int64_t end_row;
  /// The rows that the buffer covers. They run a little past first_row, because a block that starts
  /// before that row may end after it.
  std::int64_t first_buffered;
  std::int64_t end_buffered;
  std::int64_t buffer_start;  ///< its offset among all the buffers

  std::int64_t place_of(std::int64_t row) const { return buffer_start + row - first_buffered; }
  std::int64_t buffer_end() const { return place_of(end_buffered); }
};

/// The envelope of the lower triangle: the lowest column in each of some row ranges of equal work.
class LowerEnvelope {
 public:
  LowerEnvelope(const Pattern& a, const Team& team);

  /// As many chunks as keep the buffers small.
  std::vector<SymmetricChunk> chunks(const Nodes& nodes) const;

 private:
  std::vector<SymmetricChunk> merged(std::int64_t count, const Nodes& nodes) const;

  std::int64_t entries_;
  std::vector<std::int64_t> bounds_;
  std::vector<std::int32_t> lowest_;
};

}  // namespace treadle::detail
