#include <string>

#include "cuda/block_sum.cuh"
#include "cuda/formats/format.hpp"
#include "cuda/formats/sell_layout.hpp"
#include "cuda/formats/values.cuh"
#include "cuda/tuning.hpp"

namespace treadle::detail::gpu {
namespace {

/// Entries of a row in consecutive columns.
template <DeviceScalar T, int kLength>
struct Run {
  std::int32_t column = kNoColumn;
  T values[kLength] = {};
};

/// The sum over `run_at(k)` for k below `count`. Padding is never multiplied, so it can turn no
/// infinity into a NaN.
template <int kLength, DeviceScalar T, class RunAt>
__device__ T sum_runs(int count, const T* x, const RunAt& run_at) {
  constexpr int kAtOnce = tuning::kGpuSellUnroll / kLength;
  T sum = 0;
  for (int first = 0; first < count; first += kAtOnce) {
    Run<T, kLength> runs[kAtOnce];
    T factors[kAtOnce * kLength];
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) {
      if (first + k < count) runs[k] = run_at(first + k);
    }
#pragma unroll
    for (int e = 0; e < kAtOnce * kLength; ++e) {
      const std::int32_t column = runs[e / kLength].column;
      factors[e] = column == kNoColumn ? T{} : __ldg(x + column + e % kLength);
    }
#pragma unroll
    for (int e = 0; e < kAtOnce * kLength; ++e) {
      const Run<T, kLength>& run = runs[e / kLength];
      if (run.column != kNoColumn) sum += run.values[e % kLength] * factors[e];
    }
  }
  return sum;
}

/// The offset of this lane's k-th item in a slice.
__device__ std::int64_t slot_of(int k) {
  return std::int64_t{k} * kWarp + lane_in_warp();
}

/// A SliceLayout on the device.
template <DeviceScalar T, class Values>
struct SellView {
  std::int64_t row_count;
  const Slice* slices;
  const std::uint8_t* rows;
  const Diagonal<T>* diagonals;
  const std::uint16_t* near_columns;
  const std::int32_t* far_columns;
  Values values;

  __device__ T row_times(const Slice& slice, std::int64_t row, const T* x) const {
    if (slice.kind == Slice::Kind::diagonals) return diagonals_times(slice, row, x);
    if (slice.run == 3) return runs_times<3>(slice, x);
    return slice.run == 2 ? runs_times<2>(slice, x) : runs_times<1>(slice, x);
  }

  template <int kLength>
  __device__ Run<T, kLength> stored_run(const Slice& slice, int k, std::int32_t column) const {
    Run<T, kLength> run{column};
#pragma unroll
    for (int e = 0; e < kLength; ++e) {
      run.values[e] = values[slice.first_value + slot_of(k * kLength + e)];
    }
    return run;
  }

  template <int kLength>
  __device__ T runs_times(const Slice& slice, const T* x) const {
    const int count = slice.width / kLength;
    if (slice.kind == Slice::Kind::far) {
      return sum_runs<kLength>(count, x, [&](int k) {
        return stored_run<kLength>(slice, k, __ldcs(far_columns + slice.first_index + slot_of(k)));
      });
    }
    return sum_runs<kLength>(count, x, [&](int k) {
      const std::uint16_t near = __ldcs(near_columns + slice.first_index + slot_of(k));
      return stored_run<kLength>(slice, k, near == kNoNearColumn ? kNoColumn : slice.base + near);
    });
  }

  __device__ T diagonals_times(const Slice& slice, std::int64_t row, const T* x) const {
    const Diagonal<T>* const own = diagonals + slice.first_index;
    const auto column_on = [&](const Diagonal<T>& diagonal) {
      const bool has_entry = (diagonal.lanes >> lane_in_warp() & 1) != 0;
      return has_entry ? static_cast<std::int32_t>(row + diagonal.offset) : kNoColumn;
    };
    const T of_constants = sum_runs<1>(slice.constants, x, [&](int k) {
      const Diagonal<T> diagonal = own[k];
      return Run<T, 1>{column_on(diagonal), {diagonal.value}};
    });
    const T of_others = sum_runs<1>(slice.width, x, [&](int k) {
      const Diagonal<T> diagonal = own[slice.constants + k];
      return stored_run<1>(slice, k, column_on(diagonal));
    });
    return of_constants + of_others;
  }
};

/// A block for each window.
template <DeviceScalar T, class Values>
__global__ void __launch_bounds__(kThreads)
    multiply_sell(SellView<T, Values> a, Operands<T> operands) {
  const std::int64_t first_row = block_in_grid() * kWindowRows;
  const std::int64_t thread = first_row + thread_in_block();
  const Slice slice = a.slices[thread / kWarp];
  const std::int64_t row =
      slice.kind == Slice::Kind::diagonals ? thread : first_row + a.rows[thread];
  const T sum = a.row_times(slice, row, operands.x);
  const bool is_row = row < a.row_count;
  if (is_row) operands.finish(row, sum);
  if (operands.dot_parts != nullptr) {
    leave_block_sum(is_row ? double{__ldg(operands.x + row)} * double{sum} : 0.0,
                    operands.dot_parts);
  }
}

template <DeviceScalar T>
class Sell final : public Format<T> {
 public:
  Sell(const Pattern& a, const SellLayout<T>& layout, const Team& team)
      : row_count_(a.rows),
        percent_by_diagonal_(100 * layout.entries_by_diagonal /
                             std::max<std::int64_t>(a.nonzeros(), 1)),
        slices_(layout.slices),
        rows_(layout.rows),
        diagonals_(layout.diagonals),
        near_columns_(layout.near_columns),
        far_columns_(layout.far_columns),
        values_(layout.values, team) {}

  void multiply(const Operands<T>& operands, Stream stream) const override {
    values_.visit([&]<class Values>(Values values) {
      const SellView<T, Values> view{
          row_count_,           slices_.data(),      rows_.data(), diagonals_.data(),
          near_columns_.data(), far_columns_.data(), values};
      launch(multiply_sell<T, Values>, dot_blocks(), stream, view, operands);
    });
  }

  std::int64_t dot_blocks() const override { return slices_.size() / kWindowSlices; }

  std::int64_t bytes() const override {
    return slices_.bytes() + rows_.bytes() + diagonals_.bytes() + near_columns_.bytes() +
           far_columns_.bytes() + values_.bytes();
  }

  std::string name() const override {
    return values_.is_coded() ? "warp-slices-coded" : "warp-slices";
  }

  std::string finding() const override {
    return "The rows are of similar length, so each gets a thread, and " +
           std::to_string(percent_by_diagonal_) +
           "% of the entries are stored by diagonal, without column numbers.";
  }

 private:
  std::int64_t row_count_;
  std::int64_t percent_by_diagonal_;
  DeviceArray<Slice> slices_;
  DeviceArray<std::uint8_t> rows_;
  DeviceArray<Diagonal<T>> diagonals_;
  DeviceArray<std::uint16_t> near_columns_;
  DeviceArray<std::int32_t> far_columns_;
  StoredValues<T> values_;
};

}  // namespace

template <DeviceScalar T>
AnyFormat<T> make_sell(const Rows<T>& a, const Team& team) {
  return std::make_unique<Sell<T>>(a, lay_out_sell(a, team), team);
}

#define TREADLE_INSTANTIATE(T) template AnyFormat<T> make_sell(const Rows<T>&, const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail::gpu
