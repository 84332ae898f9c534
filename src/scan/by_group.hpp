// Scans along an axis with a running total for each group, whose members may lie anywhere on it.
#pragma once

#include <treadle/core/buffer.hpp>
#include <treadle/core/error.hpp>
#include <treadle/core/prefetch.hpp>
#include <treadle/scan/detail/carry.hpp>

#include "scan/along_axis.hpp"

namespace treadle::detail {

/// One pass in the order of the axis. Threads share the lines, in strips of neighbours.
template <class T, class Op>
struct GroupScan {
  ScanKind kind;
  Axes axes;
  const T* in;
  T* out;                       ///< `in`, or apart from it
  const std::uint64_t* groups;  ///< of each index along the axis
  std::uint64_t count;          ///< of groups

  void run(const Team& team) const {
    if (axes.size() == 0) return;
    const std::int64_t strips = ceil_div(axes.after, tuning::kGroupStripWidth);
    const std::int64_t grain = ceil_div(kScanBlock, axes.length);
    team.sized_for(axes.size())
        .for_ranges(axes.before * strips, grain, [&](std::int64_t strip, std::int64_t end) {
          for (; strip < end; ++strip) {
            const std::int64_t column = strip % strips * tuning::kGroupStripWidth;
            const std::int64_t first = strip / strips * axes.length * axes.after + column;
            if (axes.after == 1) {
              scan_strip(first, std::integral_constant<std::int64_t, 1>());
            } else {
              scan_strip(first, std::min(tuning::kGroupStripWidth, axes.after - column));
            }
          }
        });
  }

 private:
  using Carry = CarryOf<T, Op>;

  template <class Width>
  void scan_strip(std::int64_t at, Width width) const {
    Buffer<Carry> carries(static_cast<std::int64_t>(count) * width, Carry());
    for (std::int64_t i = 0; i < axes.length; ++i, at += axes.after) {
      const std::uint64_t later = groups[std::min(i + tuning::kGroupsAhead, axes.length - 1)];
      prefetch(carries.data(), later * width * sizeof(Carry));
      const std::uint64_t group = groups[i];
      if (group >= count) throw Error("the groups changed during the scan");
      for (std::int64_t j = 0; j < width; ++j) {
        Carry& carry = carries[group * width + j];
        const auto before = carry.value;
        carry.absorb(in[at + j]);
        out[at + j] = static_cast<T>(kind == ScanKind::inclusive ? carry.value : before);
      }
    }
  }
};

}  // namespace treadle::detail
