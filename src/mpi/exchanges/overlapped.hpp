// In step t, a rank sends its part of the segment of the rank t ahead, and adds what comes from the
// rank t behind. Both travel while it computes the next part; its own comes last.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "comm/gather.hpp"
#include "dist/operator.hpp"
#include "sparse/matrix_access.hpp"

namespace treadle::detail {

/// Some consecutive rows.
template <Scalar T>
Matrix<T> row_block(const Rows<T>& a, std::int64_t begin, std::int64_t end, const Team& team) {
  const std::int64_t skipped = a.offsets[begin];
  std::vector<std::int64_t> offsets(a.offsets + begin, a.offsets + end + 1);
  for (std::int64_t& offset : offsets) offset -= skipped;
  return MatrixAccess<T>::make(
      {{end - begin, a.cols, offsets.data(), a.columns + skipped}, a.values + skipped}, team);
}

/// `columns` are this rank's own, with the global numbers of their rows.
template <Scalar T>
class OverlappedProduct final : public Operator<T> {
 public:
  OverlappedProduct(const Csr<T>& columns, const IndexMap& rows, const Team& team)
      : Operator<T>(rows.owned(), columns.cols()),
        rows_(rows),
        comm_(rows.comm()),
        messages_(comm_) {
    const Partition& y = rows.partition();
    std::int64_t longest = 0;
    for (int rank = 0; rank < comm_.size(); ++rank) {
      blocks_.push_back(row_block(rows_of(columns), y.begin(rank), y.end(rank), team));
      longest = std::max(longest, y.size(rank));
    }
    for (Buffer<T>& part : parts_) part = Buffer<T>(longest, T{});
    arrival_ = Buffer<T>(y.size(comm_.rank()), T{});
  }

  void apply(const T* x, T* y) const override {
    const int ranks = comm_.size();
    const int me = comm_.rank();
    std::fill_n(y, arrival_.size(), T{});
    for (int t = 1; t <= ranks; ++t) {
      const Matrix<T>& block = blocks_[(me + t) % ranks];
      T* const part = parts_[t % 2].data();
      comm_.attempt([&] { t < ranks ? product(block, x, part) : product<T>(block, x, y, 1, 1); });
      messages_.wait();
      for (std::int64_t i = 0; t > 1 && i < arrival_.size(); ++i) y[i] += arrival_[i];
      if (t == ranks) break;
      messages_.receive((me - t + ranks) % ranks, arrival_.data(), arrival_.size());
      messages_.send((me + t) % ranks, part, block.rows());
    }
  }

  void apply_adjoint(const T* y, T* x) const override {
    const Buffer<T> whole = gather_to_all(rows_, y);
    for (int rank = 0; rank < comm_.size(); ++rank) {
      const auto segment =
          std::span(whole).subspan(rows_.partition().begin(rank), blocks_[rank].rows());
      blocks_[rank].multiply(segment, {x, x + this->cols()},
                             {.beta = T(rank > 0 ? 1 : 0), .operation = Operation::adjoint});
    }
  }

  const Matrix<T>& main_block() const { return blocks_[comm_.rank()]; }

 private:
  IndexMap rows_;
  Communicator comm_;
  mutable Messages messages_;
  std::vector<Matrix<T>> blocks_;  // by the rank that owns their rows
  mutable std::array<Buffer<T>, 2> parts_;
  mutable Buffer<T> arrival_;
};

}  // namespace treadle::detail
