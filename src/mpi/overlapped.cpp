// In step t, a rank sends its part of the segment of the rank t ahead, and adds what comes from the
// rank t behind. Both travel while it computes the next part; its own comes last.
#include <algorithm>
#include <array>
#include <vector>

#include "mpi/product.hpp"
#include "sparse/matrix_access.hpp"

namespace treadle::detail {
namespace {

/// Some consecutive rows.
template <Scalar T>
Matrix<T> row_block(const Rows<T>& a, std::int64_t begin, std::int64_t end, const Team& team) {
  const std::int64_t skipped = a.offsets[begin];
  std::vector<std::int64_t> offsets(a.offsets + begin, a.offsets + end + 1);
  for (std::int64_t& offset : offsets) offset -= skipped;
  return MatrixAccess<T>::make(
      {{end - begin, a.cols, offsets.data(), a.columns + skipped}, a.values + skipped}, team);
}

template <Scalar T>
class OverlappedProduct final : public SpreadProduct<T> {
 public:
  OverlappedProduct(const Csr<T>& columns, const Spread& spread)
      : spread_(spread), messages_(spread.ranks) {
    std::int64_t longest = 0;
    for (int rank = 0; rank < spread.comm.size(); ++rank) {
      blocks_.push_back(
          row_block(rows_of(columns), spread.y.begin(rank), spread.y.end(rank), spread.team));
      longest = std::max(longest, spread.y.size(rank));
    }
    for (Buffer<T>& part : parts_) part = Buffer<T>(longest, T{});
    arrival_ = Buffer<T>(spread.y.size(spread.comm.rank()), T{});
  }

  void multiply(const T* x, T* y) override {
    const int ranks = spread_.comm.size();
    const int me = spread_.comm.rank();
    std::fill_n(y, arrival_.size(), T{});
    for (int t = 1; t <= ranks; ++t) {
      const Matrix<T>& block = blocks_[(me + t) % ranks];
      T* const part = parts_[t % 2].data();
      spread_.comm.attempt(
          [&] { t < ranks ? product(block, x, part) : product<T>(block, x, y, 1, 1); });
      messages_.wait();
      for (std::int64_t i = 0; t > 1 && i < arrival_.size(); ++i) y[i] += arrival_[i];
      if (t == ranks) break;
      messages_.receive((me - t + ranks) % ranks, arrival_.data(), arrival_.size());
      messages_.send((me + t) % ranks, part, block.rows());
    }
  }

  const Matrix<T>& main_block() const override { return blocks_[spread_.comm.rank()]; }

 private:
  const Spread& spread_;
  Messages messages_;
  std::vector<Matrix<T>> blocks_;  // by the rank that owns their rows
  std::array<Buffer<T>, 2> parts_;
  Buffer<T> arrival_;
};

}  // namespace

template <Scalar T>
std::unique_ptr<SpreadProduct<T>> overlapped(const Csr<T>& columns, const Spread& spread) {
  std::unique_ptr<SpreadProduct<T>> made;
  spread.comm.together([&] { made = std::make_unique<OverlappedProduct<T>>(columns, spread); });
  return made;
}

#define TREADLE_INSTANTIATE(T) \
  template std::unique_ptr<SpreadProduct<T>> overlapped(const Csr<T>&, const Spread&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
