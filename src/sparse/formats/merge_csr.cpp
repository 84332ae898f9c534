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

// Two accumulators, to hide the latency of an addition.
template <Scalar T>
T sum_entries(const Rows<T>& a, std::int64_t k, std::int64_t end, const T* x) {
  T even{};
  T odd{};
  for (; k + 1 < end; k += 2) {
    even += a.values[k] * x[a.columns[k]];
    odd += a.values[k + 1] * x[a.columns[k + 1]];
  }
  if (k < end) even += a.values[k] * x[a.columns[k]];
  return even + odd;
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

  Wide<T> multiply(const Operands<T>& operands, std::int64_t vectors,
                   const Team& team) const override {
    const std::int64_t parts = std::ssize(cuts_) - 1;
    std::vector<PartialRows> ends(parts * vectors);
    Wide<T> dot = team.sum(parts, [&](std::int64_t p) {
      Wide<T> part_dot{};
      for (std::int64_t v = 0; v < vectors; ++v) {
        part_dot += multiply_part(cuts_[p], cuts_[p + 1], operands.vector(v), ends[v * parts + p]);
      }
      return part_dot;
    });
    for (std::int64_t v = 0; v < vectors; ++v)
      dot += fix_up(ends.data() + v * parts, operands.vector(v));
    return dot;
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
  struct PartialRows {
    T head;
    T tail;
  };

  Wide<T> multiply_part(PathPoint from, PathPoint to, const Operands<T> operands,
                        PartialRows& ends) const {
    const Rows<T> a = rows_of(csr_);
    Wide<T> dot{};
    if (from.row < to.row) {
      ends.head = sum_entries(a, from.entry, a.offsets[from.row + 1], operands.x);
      for (std::int64_t row = from.row + 1; row < to.row; ++row) {
        dot += operands.finish(row, sum_entries(a, a.offsets[row], a.offsets[row + 1], operands.x));
      }
      from.entry = a.offsets[to.row];
    }
    ends.tail = sum_entries(a, from.entry, to.entry, operands.x);
    return dot;
  }

  Wide<T> fix_up(const PartialRows* ends, const Operands<T>& operands) const {
    Wide<T> dot{};
    T carry{};
    for (std::size_t p = 0; p + 1 < cuts_.size(); ++p) {
      if (cuts_[p].row < cuts_[p + 1].row) {
        dot += operands.finish(cuts_[p].row, std::exchange(carry, T{}) + ends[p].head);
      }
      carry += ends[p].tail;
    }
    return dot;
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
