// For kernels that take only row-major blocks of 4 or 8 vectors.
#pragma once

#include <algorithm>

#include "core/pool.hpp"
#include "sparse/formats/operands.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {

/// Up to K vectors from `v` on. Unless they suit, they are copied, and padded with zeros.
template <int K, Scalar T, class Multiply>
void multiply_row_major(const VectorBlock<T>& block, std::int64_t v, const Pool<T>& pool,
                        const Team& team, const Multiply& multiply) {
  const bool is_full = v + K <= block.vectors;
  if (block.is_row_major && is_full) return multiply(block.template lanes<K>(v));
  auto copies = pool.borrow(K * (block.first.cols + block.first.rows));
  T* const x = copies.data();
  T* const y = x + K * block.first.cols;
  team.for_ranges(block.first.cols, tuning::kTransposeGrain, [&](auto begin, auto end) {
    if (!is_full) std::fill(x + K * begin, x + K * end, 0);
    T* to = x;
    const auto copy_in = [&]<int kSome>(const LaneOperands<T, kSome> given) {
      for (auto j = begin; j < end; ++j) given.x_at(j).store(to + K * j);
      to += kSome;
    };
    block.template for_lanes<K>(copy_in, v, v + K);
  });
  multiply(LaneOperands<T, K>{x, y});
  team.for_ranges(block.first.rows, tuning::kTransposeGrain, [&](auto begin, auto end) {
    const T* from = y;
    const auto copy_out = [&]<int kSome>(const LaneOperands<T, kSome> given) {
      for (auto i = begin; i < end; ++i) given.finish(i, Lanes<T, kSome>::load(from + K * i));
      from += kSome;
    };
    block.template for_lanes<K>(copy_out, v, v + K);
  });
}

/// Calls `multiply(LaneOperands)` until all the vectors are done.
template <Scalar T, class Multiply>
void in_row_major_order(const VectorBlock<T>& block, const Pool<T>& pool, const Team& team,
                        const Multiply& multiply) {
  std::int64_t v = 0;
  for (; v + 4 < block.vectors; v += 8) multiply_row_major<8>(block, v, pool, team, multiply);
  if (v < block.vectors) multiply_row_major<4>(block, v, pool, team, multiply);
}

}  // namespace treadle::detail
