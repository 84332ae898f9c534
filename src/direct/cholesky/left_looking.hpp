// The left-looking update of supernode J: A(:, J) - sum of L(:, K) L(J, K)' over descendants K.
// Unlike the multifrontal method, it needs no memory besides L.
#pragma once

#include <vector>

#include "direct/cholesky/supernodal.hpp"

namespace treadle::detail {

/// The off-diagonal rows [begin, end) of supernode `source`, which are columns of the target.
struct UpdateRange {
  int source;
  int begin;
  int end;
};

/// One thread's updates and their work space. Rows and columns are local to the target supernode.
template <Scalar T>
class LeftLooking {
 public:
  LeftLooking(SupernodalFactor<T>& l, const Pool<int>& pool);

  /// Loads A into a whole supernode, and applies all its updates.
  void assemble(int target, const Rows<T>& a, int sign);

  /// Loads A into columns [begin, end), and returns the updates that those columns need.
  std::vector<UpdateRange> load_columns(int target, int begin, int end, const Rows<T>& a, int sign);

  /// Applies such updates to rows [begin, end).
  void update_rows(int target, int begin, int end, std::span<const UpdateRange> ranges);

 private:
  void map_rows(const Supernode& node, int begin, int end);
  void load(const Supernode& node, int begin, int end, const Rows<T>& a, int sign);
  void update(const Supernode& node, const UpdateRange& range, int begin, int end);

  SupernodalFactor<T>& l_;
  const Supernodes& supernodes_;
  const RowStructure& structure_;
  Pool<int>::WorkVector space_;
  int* local_rows_;  // row of L -> row of the target; CHOLMOD's Map
  int* relative_;    // the relative indices of one update; CHOLMOD's RelativeMap
};

}  // namespace treadle::detail
