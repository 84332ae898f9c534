#include "precond/amg/coarsest.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include <treadle/core/error.hpp>

#include "core/failures.hpp"
#include "direct/dense/inverse.hpp"
#include "direct/methods/direct_solver.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/row_statistics.hpp"

namespace treadle::detail {
namespace {

template <Scalar W>
using Solve = typename ShellOperator<W>::Function;

template <Scalar W>
Solve<W> dense_solve(const Rows<W>& a) {
  const auto size = static_cast<int>(a.rows);
  std::vector<W> inverse(a.rows * a.rows);
  for (int k = 0; k < size * size; ++k) inverse[k] = value_at(a, k / size, k % size);
  invert_dense<W>(inverse, size, tuning::kNullCoarsePivot);
  return [size, inverse = std::move(inverse)](const W* r, W* z) {
    for (int i = 0; i < size; ++i)
      z[i] = std::inner_product(&inverse[i * size], &inverse[i * size] + size, r, W{});
  };
}

/// Null unless `a` is semidefinite and its factor is small.
template <Scalar W>
Solve<W> cholesky_solve(const Rows<W>& a, const Team& team) try {
  const std::shared_ptr factor = make_cholesky(
      DistCsr<W>(a),
      {.team = team, .sign = row_statistics(a, team).sign(), .remedy = IfNegligible::restore});
  const double fill = factor->analyse().entries / static_cast<double>(a.nonzeros());
  if (a.rows > tuning::kMostDenseRows && fill > tuning::kMostCoarsestFill) return nullptr;
  factor->factor();
  return [factor](const W* r, W* z) { factor->solve(r, z); };
} catch (const NotPositiveDefinite&) {
  return nullptr;
} catch (const Declined&) {
  return nullptr;
}

}  // namespace

template <Scalar L>
AnyOperator<L> coarse_solver(const Rows<Wide<L>>& a, double scale, bool hermitian,
                             const Team& team) {
  using W = Wide<L>;
  if (a.rows > (hermitian ? tuning::kMostCoarsestRows : tuning::kMostDenseRows)) return nullptr;
  const Converted<W> scaled(a, team, scale);
  Solve<W> solve = hermitian ? cholesky_solve(scaled.rows(), team) : nullptr;
  if (!solve && a.rows > tuning::kMostDenseRows) return nullptr;
  if (!solve) solve = dense_solve(scaled.rows());
  return std::make_unique<ShellOperator<L>>(
      a.rows, a.rows, [solve, size = a.rows](const L* r, L* z) {
        std::vector<W> work(2 * size);
        std::copy_n(r, size, work.data());
        solve(work.data(), work.data() + size);
        std::transform(work.begin() + size, work.end(), z,
                       [](W value) { return static_cast<L>(value); });
      });
}

TREADLE_INSTANTIATE_FUNCTION(coarse_solver);

}  // namespace treadle::detail
