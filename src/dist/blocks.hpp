// The two blocks of a rank's entries. The diagonal block has those whose row and column it owns.
// Nothing here needs a message.
#pragma once

#include "dist/dist_csr.hpp"

namespace treadle::detail {

template <Scalar T>
Csr<T> diagonal_block(const DistCsr<T>& a, const Team& team);

/// Both blocks, with no copy of the larger. While this lives, the off-diagonal entries are cut out
/// of the arrays of `a`, which nothing else may read. Those arrays are never the caller's, because
/// a rank renumbers its columns.
template <Scalar T>
class SplitInPlace {
 public:
  /// Fills `off_diagonal`, which must then stay as it is, in the local numbering.
  SplitInPlace(const DistCsr<T>& a, Triplets<T>& off_diagonal, const Team& team);
  SplitInPlace(const SplitInPlace&) = delete;
  SplitInPlace& operator=(const SplitInPlace&) = delete;
  ~SplitInPlace();

  Rows<T> diagonal() const {
    return {{own_.rows, own_.cols, offsets_.data(), columns_ + start_}, values_ + start_};
  }

 private:
  void move_row(std::int64_t i, std::int64_t from, std::int64_t to) const;

  Pattern own_;  // the owned rows as they were, and the number of owned columns
  std::int32_t* columns_;
  T* values_;
  const Triplets<T>& off_diagonal_;
  Buffer<std::int64_t> offsets_;
  std::int64_t start_;
};

}  // namespace treadle::detail
