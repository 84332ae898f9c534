// Greedy graph growing (Farhat): cuts the rows of a square matrix into parts by breadth-first
// search. Its cuts are worse than METIS's, but it takes about as long as a few products.
#pragma once

#include <cstdint>
#include <vector>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// A part ends before it would exceed any of these, but it has at least one row.
struct PartLimits {
  std::int64_t rows;
  std::int64_t entries;
  std::int64_t columns;  ///< those that its rows read, and its own
};

class GraphGrower {
 public:
  GraphGrower(const Pattern& a, const PartLimits& limits);

  /// The rows of one more part, in the order in which they were reached, or none if all are taken.
  /// It starts where the earliest unfinished search left off, or else at the next free row.
  std::vector<std::int32_t> grow();

  /// Makes `row` the start of the next part.
  void jump_to(std::int32_t row);

 private:
  /// Twice the last part that has read a column, plus 1 once its row is taken.
  using Mark = std::int32_t;

  bool is_taken(std::int32_t row) const { return (marks_[row] & 1) != 0; }
  std::int32_t next_seed();

  Pattern a_;
  PartLimits limits_;
  std::vector<Mark> marks_;
  Mark part_ = 0;
  std::vector<std::int32_t> frontier_;  // rows that earlier parts reached, and left
  std::size_t next_in_frontier_ = 0;
  std::int32_t next_in_order_ = 0;
};

}  // namespace treadle::detail
