#include <cub/block/block_scan.cuh>

#include <treadle/cuda/detail/launch.cuh>
#include <treadle/cuda/detail/totals.cuh>

#include "cuda/formats/format.hpp"
#include "cuda/formats/merge_path.hpp"
#include "cuda/formats/values.cuh"

namespace treadle::detail::gpu {
namespace {

/// A MergePath on the device.
template <class Values>
struct PathView {
  const Tile* tiles;
  const std::uint16_t* row_ends;
  const std::int32_t* columns;
  Values values;
};

/// terms[k] = value * x for the tile's entries, with coalesced loads.
template <DeviceScalar T, class Values>
__device__ void load_terms(const PathView<Values>& a, std::int64_t first, int entries, const T* x,
                           T* terms) {
  std::int32_t columns[tuning::kGpuMergeSteps] = {};
  T values[tuning::kGpuMergeSteps] = {};
#pragma unroll
  for (int step = 0; step < tuning::kGpuMergeSteps; ++step) {
    if (const int k = step * kThreads + thread_in_block(); k < entries) {
      columns[step] = __ldcs(a.columns + first + k);
      values[step] = a.values[first + k];
    }
  }
#pragma unroll
  for (int step = 0; step < tuning::kGpuMergeSteps; ++step) {
    if (const int k = step * kThreads + thread_in_block(); k < entries) {
      terms[k] = values[step] * __ldg(x + columns[step]);
    }
  }
}

/// A segmented reduction: sums each row that ends in the tile, and returns the carry-out.
template <DeviceScalar T>
__device__ T sum_rows(const T* terms, int entries, const std::uint16_t* ends, int rows, T* sums) {
  using Scan = cub::BlockScan<Stretch<T>, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage room;
  const int first_step = thread_in_block() * tuning::kGpuMergeSteps;
  const int first_row = merge_path_search(first_step, ends, rows);
  int row = first_row;
  int entry = first_step - first_row;
  T sum = 0;
  for (int step = 0; step < tuning::kGpuMergeSteps; ++step) {
    if (row < rows && ends[row] <= entry) {
      sums[row++] = sum;
      sum = 0;
    } else if (entry < entries) {
      sum += terms[entry++];
    }
  }
  // The first row that a thread ends may have begun in the threads before it.
  const Stretch<T> own{sum, row > first_row};
  Stretch<T> before = own;
  Stretch<T> of_tile = own;
  Scan(room).ExclusiveScan(own, before, Join<Sum>{}, of_tile);
  if (own.has_head && thread_in_block() > 0) sums[first_row] += before.total;
  return of_tile.total;
}

/// A block for each tile.
template <DeviceScalar T, class Values>
__global__ void __launch_bounds__(kThreads)
    multiply_tiles(PathView<Values> a, Operands<T> operands, T* carries) {
  __shared__ T terms[kTileSteps];
  __shared__ std::uint16_t ends[kTileSteps];
  const Tile tile = a.tiles[block_in_grid()];
  const Tile next = a.tiles[block_in_grid() + 1];
  const int rows = next.first_row - tile.first_row;
  const int entries = static_cast<int>(next.first_entry - tile.first_entry);
  T* const sums = terms + entries;  // each row is a step, so there is room

  for (int r = thread_in_block(); r < rows; r += kThreads)
    ends[r] = __ldcs(a.row_ends + tile.first_row + r);
  load_terms(a, tile.first_entry, entries, operands.x, terms);
  __syncthreads();
  const T carry = sum_rows(terms, entries, ends, rows, sums);
  if (thread_in_block() == 0) carries[block_in_grid()] = carry;
  __syncthreads();
  for (int r = thread_in_block(); r < rows; r += kThreads)
    operands.finish(tile.first_row + r, sums[r]);
}

/// The fix-up: a thread for each tile adds the carry-outs of earlier tiles to its first row. Atomic
/// additions would not be deterministic.
template <DeviceScalar T>
__global__ void __launch_bounds__(kThreads)
    add_carries(const Tile* tiles, std::int64_t count, const T* carries, Operands<T> operands) {
  const std::int64_t t = block_in_grid() * kThreads + thread_in_block();
  if (t == 0 || t >= count || tiles[t].first_row == tiles[t + 1].first_row) return;
  T sum = 0;
#pragma unroll 8
  for (std::int64_t from = tiles[t].first_carry; from < t; ++from) sum += carries[from];
  operands.y[tiles[t].first_row] += operands.alpha * sum;
}

template <DeviceScalar T>
class MergeCsr final : public Format<T> {
 public:
  MergeCsr(const Rows<T>& a, const MergePath& path, const Team& team)
      : tiles_(path.tiles),
        row_ends_(path.row_ends),
        columns_(std::span(a.columns, a.nonzeros())),
        values_(std::span(a.values, a.nonzeros()), team) {}

  void multiply(const Operands<T>& operands, Stream stream) const override {
    const std::int64_t count = tiles_.size() - 1;
    if (count == 0) return;
    const Scratch room(count * sizeof(T), stream);
    T* const carries = static_cast<T*>(room.data());
    values_.visit([&]<class Values>(Values values) {
      const PathView<Values> view{tiles_.data(), row_ends_.data(), columns_.data(), values};
      launch(multiply_tiles<T, Values>, count, stream, view, operands, carries);
    });
    launch(add_carries<T>, ceil_div(count, kThreads), stream, tiles_.data(), count, carries,
           operands);
  }

  std::int64_t bytes() const override {
    return tiles_.bytes() + row_ends_.bytes() + columns_.bytes() + values_.bytes();
  }

  std::string name() const override {
    return values_.is_coded() ? "merge-path-coded" : "merge-path";
  }

  std::string finding() const override {
    return "The rows are too few, long or unequal to get a thread each, so all threads get the "
           "same number of entries and rows.";
  }

 private:
  DeviceArray<Tile> tiles_;
  DeviceArray<std::uint16_t> row_ends_;
  DeviceArray<std::int32_t> columns_;
  StoredValues<T> values_;
};

}  // namespace

template <DeviceScalar T>
AnyFormat<T> make_merge_csr(const Rows<T>& a, const Team& team) {
  return std::make_unique<MergeCsr<T>>(a, cut_merge_path(a), team);
}

#define TREADLE_INSTANTIATE(T) template AnyFormat<T> make_merge_csr(const Rows<T>&, const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail::gpu
