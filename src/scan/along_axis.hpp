// Scans along one axis of an n-dimensional array, as NumPy's cumsum(axis=...) does.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include <treadle/scan/detail/segment_scanner.hpp>

#include "scan/tuning.hpp"

namespace treadle::detail {

/// A row-major array viewed as before x length x after, and scanned along the middle axis.
struct Axes {
  std::int64_t before;
  std::int64_t length;
  std::int64_t after;

  std::int64_t size() const { return before * length * after; }
};

/// `out` is `in`, or lies apart from it. An exclusive scan starts from the identity.
template <ScanKind kind, class T, class Op>
struct AxisScan {
  Axes axes;
  const T* in;
  T* out;
  const std::uint8_t* heads;  ///< null, or a head flag for each index along the axis

  void run(const Team& team) const {
    if (axes.size() == 0) return;
    if (axes.after == 1 && axes.length >= tuning::kAxisMinKernelLength) return scan_lines(team);
    scan_strips(team.sized_for(axes.size()));
  }

 private:
  using Total = Accumulator<T, Op>;

  void scan_lines(const Team& team) const {
    const bool share =
        axes.before >= tuning::kAxisLinesPerThread * team.size() || axes.length <= kScanBlock;
    const Team across = share ? team.sized_for(axes.size()) : Team(1);
    const Team within = share ? Team(1) : team;
    across.for_ranges(axes.before, ceil_div(kScanBlock, axes.length),
                      [&](std::int64_t line, std::int64_t end) {
                        for (; line < end; ++line) scan_line(line * axes.length, within);
                      });
  }

  void scan_line(std::int64_t first, const Team& team) const {
    const std::span from(in + first, axes.length);
    const std::span to(out + first, axes.length);
    std::optional<T> init;
    if constexpr (kind == ScanKind::exclusive) init = Op::template identity<T>();
    if (!heads) return scan_on<kind>(team, from, to, init, Op{});
    scan_segments<kind, HeadsFromFlags>("the array of flags", std::span(heads, axes.length), from,
                                        to, init, Op{}, team);
  }

  /// Neighbours in memory belong to different scans, so SIMD lanes run across the scans.
  void scan_strips(const Team& team) const {
    const std::int64_t strips = ceil_div(axes.after, tuning::kAxisStripWidth);
    const std::int64_t grain =
        ceil_div(kScanBlock, axes.length * std::min(axes.after, tuning::kAxisStripWidth));
    team.for_ranges(axes.before * strips, grain, [&](std::int64_t strip, std::int64_t end) {
      std::array<Total, tuning::kAxisStripWidth> totals;
      for (; strip < end; ++strip) {
        const std::int64_t column = strip % strips * tuning::kAxisStripWidth;
        scan_strip(strip / strips * axes.length * axes.after + column,
                   std::span(totals).first(std::min(tuning::kAxisStripWidth, axes.after - column)));
      }
    });
  }

  void scan_strip(std::int64_t first, std::span<Total> totals) const {
    for (std::int64_t row = 0; row < axes.length; ++row, first += axes.after) {
      const bool restarts = row == 0 || (heads != nullptr && heads[row] != 0);
      for (std::int64_t j = 0; j < std::ssize(totals); ++j) {
        const Total before = restarts ? Op::template identity<Total>() : totals[j];
        const auto value = static_cast<Total>(in[first + j]);
        totals[j] = restarts ? value : Op{}(before, value);
        out[first + j] = static_cast<T>(kind == ScanKind::inclusive ? totals[j] : before);
      }
    }
  }
};

}  // namespace treadle::detail
