#include "sparse/formats/merge_csr.hpp"

#include <ranges>
#include <vector>

#include "sparse/csr/assemble.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

/// A point on the merge path, which takes one step for each entry and one for each row's end.
struct PathPoint {
  std::int64_t row;
  std::int64_t entry;
};

PathPoint merge_path_search(const Pattern& a, std::int64_t steps) {
  const auto ended = [&](std::int64_t row) { return a.offsets[row + 1] + row < steps; };
  const auto rows = std::views::iota(0, static_cast<int>(a.rows));
  const std::int64_t row = std::ranges::partition_point(rows, ended) - rows.begin();
  return {row, steps - row};
}

// A single vector gets two accumulators, to hide the latency of an addition.
template <Scalar T, int K>
[[gnu::always_inline]] inline Lanes<T, K> sum_entries(const Rows<T>& a, std::int64_t k,
                                                      std::int64_t end,
                                                      const LaneOperands<T, K>& operands) {
  Lanes<T, K> even;
  Lanes<T, K> odd;
  for (; K == 1 && k + 1 < end; k += 2) {
    even += a.values[k] * operands.x_at(a.columns[k]);
    odd += a.values[k + 1] * operands.x_at(a.columns[k + 1]);
  }
  for (; k < end; ++k) even += a.values[k] * operands.x_at(a.columns[k]);
  return even += odd;
}

template <Scalar T>
class MergeCsr final : public Format<T> {
 public:
  explicit MergeCsr(Csr<T> a) : csr_(std::move(a)) {
    const std::int64_t steps = csr_.rows() + csr_.nonzeros();
    const std::int64_t parts = 2 * ceil_div(steps, 2 * tuning::kCsrStepsPerPart);
    for (std::int64_t p = 0; p < parts; ++p) {
      cuts_.push_back(merge_path_search(rows_of(csr_), steps / parts * p));
    }
    cuts_.push_back({csr_.rows(), csr_.nonzeros()});
  }

  Wide<T> multiply(const Operands<T>& operands, const Team& team) const override {
    return multiply_lanes(as_lane(operands), team);
  }

  void multiply_block(const VectorBlock<T>& block, const Team& team) const override {
    block.for_lanes([&](const auto& lanes) { multiply_lanes(lanes, team); });
  }

  bool update_values(const Rows<T>& a, const Team& team) override {
    const Rows<T> own = rows_of(csr_);
    return 0 == sum_over_rows(a, team, [&](std::int64_t first, std::int64_t end) {
             const std::int64_t from = a.offsets[first];
             const std::int64_t to = a.offsets[end];
             std::copy(a.values + from, a.values + to, csr_.values().data() + from);
             const bool same =
                 std::equal(a.offsets + first, a.offsets + end, own.offsets + first) &&
                 std::equal(a.columns + from, a.columns + to, own.columns + from);
             return same ? 0 : 1;
           });
  }

  Csr<T> to_csr(const Team& team) const override { return copy_of(rows_of(csr_), team); }

  std::int64_t bytes() const override {
    return csr_.offsets().size_bytes() + csr_.columns().size_bytes() + csr_.values().size_bytes();
  }

 private:
  /// A part's partial sums of its first and last row, which its neighbours may share.
  template <int K>
  struct PartialRows {
    Lanes<T, K> head;
    Lanes<T, K> tail;
  };

  template <int K>
  Wide<T> multiply_lanes(const LaneOperands<T, K>& operands, const Team& team) const {
    std::vector<PartialRows<K>> ends(cuts_.size() - 1);
    Wide<T> dot = team.sum(std::ssize(ends), [&](std::int64_t p) {
      return multiply_part(cuts_[p], cuts_[p + 1], operands, ends[p]);
    });
    Lanes<T, K> carry;
    for (std::size_t p = 0; p < ends.size(); ++p) {
      if (cuts_[p].row < cuts_[p + 1].row) {
        dot += operands.finish(cuts_[p].row, std::exchange(carry, {}) += ends[p].head);
      }
      carry += ends[p].tail;
    }
    return dot;
  }

  template <int K>
  Wide<T> multiply_part(PathPoint from, PathPoint to, const LaneOperands<T, K> operands,
                        PartialRows<K>& ends) const {
    const Rows<T> a = rows_of(csr_);
    Wide<T> dot{};
    for (std::int64_t row = from.row, k = from.entry;; k = a.offsets[++row]) {
      const auto sum = sum_entries(a, k, row < to.row ? a.offsets[row + 1] : to.entry, operands);
      if (row == to.row) {
        ends.tail = sum;
        return dot;
      }
      if (row == from.row) {
        ends.head = sum;
      } else {
        dot += operands.finish(row, sum);
      }
    }
  }

  Csr<T> csr_;
  std::vector<PathPoint> cuts_;
};

}  // namespace

template <Scalar T>
std::unique_ptr<Format<T>> make_merge_csr(Csr<T> a) {
  return std::make_unique<MergeCsr<T>>(std::move(a));
}

#define TREADLE_INSTANTIATE(T) template std::unique_ptr<Format<T>> make_merge_csr(Csr<T>);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
