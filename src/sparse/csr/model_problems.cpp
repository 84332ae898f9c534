#include <treadle/sparse/model_problems.hpp>

#include <fmt/core.h>

#include <array>

#include <treadle/core/error.hpp>

#include "core/os/memory.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle {
namespace detail {
namespace {

constexpr int kAxes = 3;
constexpr std::int64_t kRowsPerBlock = 1 << 14;
constexpr std::int64_t kCyclesPerRow = 30;

/// A plane grid is one point deep.
class PointGrid {
 public:
  PointGrid(int dimensions, std::int64_t side) : dimensions_(dimensions) {
    if (dimensions < 1 || dimensions > kAxes) {
      throw Error(fmt::format("a grid has 1 to {} dimensions, not {}", kAxes, dimensions));
    }
    if (side < 1) throw Error(fmt::format("a grid needs at least 1 point a side, not {}", side));
    for (int axis = 0; axis < kAxes; ++axis) {
      extents_[axis] = axis < dimensions ? side : 1;
      if (extents_[axis] > kMaxDimension / points_) {
        throw Error(fmt::format("{}^{} rows exceed the 32-bit index limit of {}", side, dimensions,
                                kMaxDimension));
      }
      strides_[axis] = points_;
      points_ *= extents_[axis];
    }
  }

  std::int64_t points() const { return points_; }
  std::int64_t entries() const {
    return points_ + 2 * dimensions_ * (points_ - points_ / extents_[0]);
  }

  /// Calls `visit(row, column, value)` for each entry of these rows, in order.
  template <class Visit>
  void for_entries(std::int64_t row, std::int64_t end, const Visit& visit) const {
    std::array<std::int64_t, kAxes> at{};
    for (int axis = 0; axis < kAxes; ++axis) at[axis] = row / strides_[axis] % extents_[axis];
    for (; row < end; ++row) {
      for (int axis = kAxes - 1; axis >= 0; --axis) {
        if (at[axis] > 0) visit(row, row - strides_[axis], -1.0);
      }
      visit(row, row, 2.0 * dimensions_);
      for (int axis = 0; axis < kAxes; ++axis) {
        if (at[axis] + 1 < extents_[axis]) visit(row, row + strides_[axis], -1.0);
      }
      for (int axis = 0; axis < kAxes && ++at[axis] == extents_[axis]; ++axis) at[axis] = 0;
    }
  }

 private:
  int dimensions_;
  std::array<std::int64_t, kAxes> extents_{};
  std::array<std::int64_t, kAxes> strides_{};
  std::int64_t points_ = 1;
};

// The system may grant more memory than it has, and kill the process that fills it.
void check_memory(const PointGrid& grid) {
  constexpr double kGigabyte = 1e9;
  const std::int64_t needed = grid.points() * std::int64_t{sizeof(std::int64_t)} +
                              grid.entries() * std::int64_t{sizeof(std::int32_t) + sizeof(double)};
  const std::int64_t available = available_memory();
  if (needed <= available) return;
  throw Error(fmt::format("{} rows need {:.1f} GB of memory, but only {:.1f} GB are available",
                          grid.points(), needed / kGigabyte, available / kGigabyte));
}

}  // namespace
}  // namespace detail

Csr<double> poisson(int dimensions, std::int64_t side, ThreadOptions options) {
  using namespace detail;
  const PointGrid grid(dimensions, side);
  check_memory(grid);
  const std::int64_t rows = grid.points();
  const Team workers = Team(options.threads).sized_for(kCyclesPerRow * rows);
  CsrArrays<double> a{rows, Buffer<std::int64_t>(rows + 1), Buffer<std::int32_t>(grid.entries()),
                      Buffer<double>(grid.entries())};

  workers.for_ranges(rows, kRowsPerBlock, [&](std::int64_t first, std::int64_t end) {
    std::fill(a.offsets.data() + first, a.offsets.data() + end, 0);
    grid.for_entries(first, end, [&](std::int64_t row, std::int64_t, double) { ++a.offsets[row]; });
  });
  counts_to_offsets(a.offsets, workers);
  workers.for_ranges(rows, kRowsPerBlock, [&](std::int64_t first, std::int64_t end) {
    std::int64_t k = a.offsets[first];
    grid.for_entries(first, end, [&](std::int64_t, std::int64_t column, double value) {
      a.columns[k] = static_cast<std::int32_t>(column);
      a.values[k++] = value;
    });
  });
  return CsrAccess::adopt(std::move(a));
}

}  // namespace treadle
