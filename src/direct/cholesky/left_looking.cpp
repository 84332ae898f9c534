#include "direct/cholesky/left_looking.hpp"

#include <algorithm>

#include "direct/dense/gemm.hpp"
#include "direct/tuning.hpp"

namespace treadle::detail {
namespace {

int count_below(std::span<const int> rows, int row) {
  return static_cast<int>(std::ranges::lower_bound(rows, row) - rows.begin());
}

}  // namespace

template <Scalar T>
LeftLooking<T>::LeftLooking(SupernodalFactor<T>& l, const Pool<int>& pool)
    : l_(l),
      supernodes_(l.supernodes()),
      structure_(l.structure()),
      space_(pool.borrow(std::int64_t{supernodes_.columns()} + supernodes_.max_height)),
      local_rows_(space_.data()),
      relative_(local_rows_ + supernodes_.columns()) {}

template <Scalar T>
void LeftLooking<T>::assemble(int target, const Rows<T>& a, int sign) {
  const Supernode& node = supernodes_.list[target];
  map_rows(node, 0, node.height());
  load(node, 0, node.width, a, sign);
  for (const auto [source, begin] : structure_.updates_of(target)) {
    const Supernode& from = supernodes_.list[source];
    const int end = begin + static_cast<int>(structure_.rows_in_target(from, begin, node).size());
    update(node, {source, begin, end}, begin, from.below);
  }
}

template <Scalar T>
std::vector<UpdateRange> LeftLooking<T>::load_columns(int target, int begin, int end,
                                                      const Rows<T>& a, int sign) {
  const Supernode& node = supernodes_.list[target];
  map_rows(node, begin, node.height());
  load(node, begin, end, a, sign);
  std::vector<UpdateRange> ranges;
  for (const Update& from : structure_.updates_of(target)) {
    const auto rows = structure_.rows_below(supernodes_.list[from.source]).subspan(from.begin);
    const UpdateRange range{from.source, from.begin + count_below(rows, node.first + begin),
                            from.begin + count_below(rows, node.first + end)};
    if (range.begin < range.end) ranges.push_back(range);
  }
  return ranges;
}

template <Scalar T>
void LeftLooking<T>::update_rows(int target, int begin, int end,
                                 std::span<const UpdateRange> ranges) {
  const Supernode& node = supernodes_.list[target];
  const auto global_row = [&](int i) {
    return i < node.width ? node.first + i : structure_.rows_below(node)[i - node.width];
  };
  map_rows(node, begin, end);
  for (const UpdateRange& range : ranges) {
    const auto rows = structure_.rows_below(supernodes_.list[range.source]);
    const int top = count_below(rows, global_row(begin));
    const int bottom = top + count_below(rows.subspan(top), global_row(end - 1) + 1);
    if (top < bottom) update(node, range, top, bottom);
  }
}

template <Scalar T>
void LeftLooking<T>::map_rows(const Supernode& node, int begin, int end) {
  const std::span<const int> below = structure_.rows_below(node);
  int i = begin;
  for (; i < std::min(end, node.width); ++i) local_rows_[node.first + i] = i;
  for (; i < end; ++i) local_rows_[below[i - node.width]] = i;
}

// A column of a Hermitian matrix is the conjugate of its row.
template <Scalar T>
void LeftLooking<T>::load(const Supernode& node, int begin, int end, const Rows<T>& a, int sign) {
  const Block<T> block = l_.block(node);
  std::fill(block.column(begin), block.column(end), T{});
  for (int j = begin; j < end; ++j) {
    const int row = l_.analysis().order[node.first + j];
    for (auto k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      const int i = l_.analysis().inverse_order[a.columns[k]];
      if (i >= node.first + j) block(local_rows_[i], j) = Real<T>(sign) * conjugate(a.values[k]);
    }
  }
}

/// target -= B(begin:end, :) B(range, :)', where B is the off-diagonal block of the source.
template <Scalar T>
void LeftLooking<T>::update(const Supernode& node, const UpdateRange& range, int begin, int end) {
  const Supernode& source = supernodes_.list[range.source];
  const int* const rows = structure_.rows_below(source).data();
  const Block<const T> below = l_.block(source).rows_from(source.width);
  const Block<T> block = l_.block(node);
  const int columns = range.end - range.begin;
  if (std::int64_t{end - begin} * columns * source.width <= tuning::kMaxScalarUpdate) {
    for (int j = range.begin; j < range.end; ++j) {
      for (int i = std::max(begin, j); i < end; ++i) {
        T sum{};
        for (int p = 0; p < source.width; ++p) sum += below(i, p) * conjugate(below(j, p));
        block(local_rows_[rows[i]], rows[j] - node.first) -= sum;
      }
    }
    return;
  }

  const bool on_diagonal = begin == range.begin;
  int* const relative_columns = relative_ + (on_diagonal ? 0 : end - begin);
  for (int i = begin; i < end; ++i) relative_[i - begin] = local_rows_[rows[i]];
  for (int j = 0; !on_diagonal && j < columns; ++j) {
    relative_columns[j] = rows[range.begin + j] - node.first;
  }
  gemm<T>({below.rows_in(begin, end), below.rows_in(range.begin, range.end),
           on_diagonal ? Uplo::lower : Uplo::full},
          block, {relative_, relative_columns});
}

TREADLE_INSTANTIATE_CLASS(LeftLooking);

}  // namespace treadle::detail
