#include "precond/amg/coarsest.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include <treadle/core/error.hpp>

#include "core/failures.hpp"
#include "direct/decomposition.hpp"
#include "direct/dense/inverse.hpp"
#include "direct/symbolic/forecast.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/build_rows.hpp"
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

/// scale (A + shift rounding), with a diagonal in the rows that have none.
template <Scalar W>
Csr<W> shifted(const Rows<W>& a, double scale, double shift, std::span<const double> rounding,
               const Team& team) {
  return build_rows<W>({a.rows, a.cols, a.nonzeros()}, team, [&] {
    return [&](std::int64_t i, RowWriter<W>& out) {
      if (largest_in_row(a, i) == 0) return out.add(i, 1);
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
        out.add(a.columns[k],
                scale * (a.values[k] + (a.columns[k] == i ? shift * rounding[i] : 0)));
    };
  });
}

/// Null unless `a` is positive definite, or else the remedy serves.
template <Scalar W>
Solve<W> cholesky_solve(const Csr<W>& a, IfNegligible remedy, double budget, const Team& team) try {
  const auto factors = std::make_shared<Decomposition<W>>(
      rows_of(a), DecompositionOptions{.team = team,
                                       .blueprint = {Symmetry::definite},
                                       .precision = Precision::wide,
                                       .limits = {.budget = budget},
                                       .remedy = remedy});
  factors->factor(rows_of(a));
  return [factors](const W* r, W* z) { factors->solve(r, z, 1); };
} catch (const NotPositiveDefinite&) {
  return nullptr;
}

bool is_cheap_to_factor(const Pattern& a, double budget, const Team& team) {
  const double left = budget - forecast_analysis(a);
  return left > 0 && forecast_factors(a, 1, false, team).cycles <= left;
}

/// Less its rounding, a semidefinite matrix has a negative pivot for each null vector.
template <Scalar W>
Solve<W> semidefinite_solve(const Rows<W>& a, double scale, std::span<const double> rounding,
                            double budget, const Team& team) try {
  const int sign = row_statistics(a, team).sign();
  const auto factored = [&](int shift, IfNegligible remedy) {
    return cholesky_solve(shifted(a, sign * scale, sign * shift, rounding, team), remedy, budget,
                          team);
  };
  Solve<W> solve;
  if (factored(-1, IfNegligible::refuse)) {
    solve = factored(0, IfNegligible::refuse);  // the shift would overcorrect a small eigenvalue
  } else if (factored(1, IfNegligible::refuse)) {
    solve = factored(-1, IfNegligible::restore);
  }
  if (!solve || sign > 0) return solve;
  return [solve, size = a.rows](const W* r, W* z) {
    solve(r, z);
    std::transform(z, z + size, z, std::negate());
  };
} catch (const Declined&) {
  return nullptr;
}

template <Scalar L, Scalar W = Wide<L>>
Solve<W> solve_of(const LevelMatrix<L>& level, std::span<const double> rounding,
                  std::int64_t finest_entries, const Team& team) {
  const Rows<W>& a = level.csr.local;
  const bool is_small = a.rows <= tuning::kMostDenseRows;
  const double budget = is_small ? HUGE_VAL : tuning::kCoarsestCycles * finest_entries;
  Solve<W> solve;
  if (level.hermitian && (is_small || is_cheap_to_factor(a, budget, team)))
    solve = semidefinite_solve(a, level.scale, rounding, 2 * budget, team);
  return !solve && is_small ? dense_solve(Converted<W>(a, team, level.scale).rows()) : solve;
}

}  // namespace

template <Scalar L>
AnyOperator<L> coarse_solver(const LevelMatrix<L>& level, std::span<const double> rounding,
                             std::int64_t finest_entries, const Team& team) {
  using W = Wide<L>;
  const std::int64_t size = level.csr.local.rows;
  const Communicator& comm = level.csr.comm();
  const Solve<W> solve = size == level.csr.row_map.global_size()
                             ? solve_of(level, rounding, finest_entries, team)
                             : nullptr;
  if (!comm.any(solve != nullptr)) return nullptr;
  return std::make_unique<ShellOperator<L>>(size, size, [=](const L* r, L* z) {
    if (!solve) return;
    comm.attempt([&] {
      std::vector<W> work(2 * size);
      std::copy_n(r, size, work.data());
      solve(work.data(), work.data() + size);
      std::transform(work.begin() + size, work.end(), z,
                     [](W value) { return static_cast<L>(value); });
    });
  });
}

TREADLE_INSTANTIATE_FUNCTION(coarse_solver);

}  // namespace treadle::detail
