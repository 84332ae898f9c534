// The independent parts of a system: the connected components of the graph that joins row i to
// column j where a(i, j) is not zero. A part may span ranks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "dist/dist_csr.hpp"

namespace treadle::detail {

/// Combines sizes into the largest, where NaN counts as infinite.
struct Largest {
  double operator()(double so_far, double size) const {
    return std::max(so_far, std::min(HUGE_VAL, size));
  }
};

class Components {
 public:
  /// This rank's rows, or its own columns.
  enum class Side : std::uint8_t { rows, columns };

  /// An entry is strong if it is at least this times the largest of its row.
  static constexpr double kStrong = 1e-3;

  /// Collective.
  template <Scalar T>
  Components(const DistCsr<T>& matrix, const Team& team);

  /// The parts that this rank knows: first all that span ranks, and then its own.
  std::int64_t count() const { return count_; }
  /// True only in one process, and if strong entries alone connect all rows that have several.
  bool is_strongly_linked() const { return is_strongly_linked_; }
  std::int64_t size(Side side) const { return side == Side::rows ? rows_ : columns_; }
  std::int32_t of(Side side, std::int64_t i) const {
    return count_ == 1 ? 0 : (side == Side::rows ? of_rows_ : of_columns_)[i];
  }

  /// Collective. `values(i, part)` gives an array of doubles, each of which is combined over its
  /// part, starting from zero. The order is the same on any team. `prepare(begin, end)` comes
  /// before the values of each block, which it leaves in the cache.
  template <class Combine, class Values>
  auto reduce(Side side, const Combine& combine, const Values& values,
              const std::function<void(std::int64_t, std::int64_t)>& prepare = nullptr) const {
    using Array = decltype(values(0, 0));
    const auto include = [&](Array& total, const Array& more) {
      for (std::size_t k = 0; k < total.size(); ++k) total[k] = combine(total[k], more[k]);
    };
    std::vector<std::vector<std::pair<std::int32_t, Array>>> blocks(ceil_div(size(side), kBlock));
    team_.for_ranges(size(side), kBlock, [&](std::int64_t begin, std::int64_t end) {
      if (prepare) prepare(begin, end);
      auto& runs = blocks[begin / kBlock];
      for (std::int64_t i = begin; i < end;) {
        const std::int32_t part = of(side, i);
        Array total{};
        for (; i < end && of(side, i) == part; ++i) include(total, values(i, part));
        runs.emplace_back(part, total);
      }
    });
    std::vector<Array> totals(count_);
    for (const auto& runs : blocks) {
      for (const auto& [part, total] : runs) include(totals[part], total);
    }
    if (shared_ > 0) combine_ranks(totals.front().data(), std::tuple_size_v<Array>, combine);
    return totals;
  }

  /// Calls `work(i, part)` for each.
  template <class Work>
  void for_each(Side side, const Work& work) const {
    team_.for_ranges(size(side), kBlock, [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) work(i, of(side, i));
    });
  }

 private:
  static constexpr std::int64_t kBlock = 4096;

  void combine_ranks(double* totals, std::size_t per_part,
                     const std::function<double(double, double)>& combine) const;

  Communicator comm_;
  Team team_;
  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t count_ = 0;
  std::int64_t shared_ = 0;
  bool is_strongly_linked_ = false;
  Buffer<std::int32_t> of_rows_;
  Buffer<std::int32_t> of_columns_;
};

}  // namespace treadle::detail
