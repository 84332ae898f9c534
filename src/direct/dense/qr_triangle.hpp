// The triangle R of A C = Q R, by Householder reflections, for a tall A with few columns. The rows
// pass through in blocks and Q is never kept, so it takes no more memory than R.
#pragma once

#include <span>
#include <vector>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// W is double, or its complex form.
template <Scalar W>
class QrTriangle {
 public:
  static constexpr std::int64_t kBlockRows = 128;

  /// C is `scales`, which bring the columns to about length 1.
  QrTriangle(const Rows<W>& a, std::span<const double> scales, const Team& team);

  /// To within the rounding of entries with this `epsilon`.
  bool has_full_rank(double epsilon) const;

  /// Overwrites g with (R' R)^-1 g.
  void solve_normal(std::span<W> g) const;

 private:
  void absorb(std::vector<W>& block, const Team& team);
  void solve(std::span<W> y) const;
  W* column(std::int64_t j) { return r_.data() + j * size_; }
  const W* column(std::int64_t j) const { return r_.data() + j * size_; }

  std::int64_t size_;
  std::vector<W> r_;  // by columns
};

}  // namespace treadle::detail
