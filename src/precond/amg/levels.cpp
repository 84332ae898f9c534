#include "precond/amg/levels.hpp"

#include <cstddef>

#include "core/supervision.hpp"
#include "precond/amg/coarsest.hpp"
#include "precond/amg/upwind.hpp"

namespace treadle::detail {
namespace {

template <Scalar L>
void load(Level<L>& level, const LevelMatrix<L>& a, bool is_finest, const Host& host) {
  const Converted<L> converted(a.rows, host.team, a.scale);
  const DistCsr<L> csr(converted.rows());
  level.a = a.op ? a.op : store(csr, level.own, host);
  level.spectrum = estimate_spectrum<L>({csr, level.a, a.hermitian}, host);
  const bool may_patch = is_finest && !level.spectrum.is_dominant;
  level.patches = may_patch ? Patches<L>(a.rows, a.scale, host.team) : Patches<L>();
  level.coarse_factor = 1;
}

/// What rounding may add to a row of the finest level, or take from it: that of the entries, and
/// the energy of that of the prolongators.
template <Scalar L>
Buffer<double> rounding_of(const LevelMatrix<L>& a, const Spectrum<L>& spectrum, const Host& host) {
  const double share = tuning::kEntryRoundings * a.epsilon +
                       tuning::kProlongatorRoundings * kEpsilon<L> * kEpsilon<L>;
  Buffer<double> rounding(a.rows.rows);
  HostSpace<L>(IndexMap(a.rows.rows), host).run([&](std::int64_t i) {
    rounding[i] = share * inverse_or_zero(a.scale * std::abs(spectrum.inverse_diagonal[i]));
  });
  return rounding;
}

/// Fills the levels from the finest down. `coarsen` is null if they have their transfers.
template <Scalar L>
void descend(Levels<L>& levels, LevelMatrix<L> a, const Coarsening<L>& coarsen, const Host& host) {
  const std::int64_t finest_entries = a.rows.nonzeros();
  Buffer<double> rounding;  // only a Hermitian level is factored
  DistCsr<Wide<L>> coarse(a.rows);
  for (std::size_t depth = 0;; ++depth) {
    Level<L>& level = coarsen ? levels.emplace_back() : levels[depth];
    load(level, a, depth == 0, host);
    if (depth == 0 && a.hermitian) rounding = rounding_of(a, level.spectrum, host);
    if (!level.transfer.p) level.solver = coarse_solver<L>(a, rounding, finest_entries, host.team);
    if (coarsen && !level.solver) {
      Supervision::checkpoint();
      level.transfer = coarsen(a.rows, level.spectrum.radius);
      Supervision::checkpoint();
    }
    if (!level.transfer.p) break;
    if (a.hermitian) rounding = level.transfer.p->lumped(rounding);
    coarse = level.transfer.p->galerkin_product(coarse);
    if (!a.hermitian)
      coarse = DistCsr<Wide<L>>(upwinded(coarse.local, level.transfer.coarse_block, host.team));
    a = {coarse.local, a.hermitian, a.scale};
  }
}

}  // namespace

template <Scalar L>
Levels<L> build_levels(const LevelMatrix<L>& a, const Coarsening<L>& coarsen, const Host& host) {
  Levels<L> levels;
  descend(levels, a, coarsen, host);
  return levels;
}

template <Scalar L>
void refresh_levels(Levels<L>& levels, const LevelMatrix<L>& a, const Host& host) {
  descend<L>(levels, a, nullptr, host);
}

template <Scalar L>
void refresh_finest(Levels<L>& levels, const LevelMatrix<L>& a, double growth, const Host& host) {
  if (levels.size() == 1) return refresh_levels(levels, a, host);
  load(levels.front(), a, true, host);
  levels.front().coarse_factor = static_cast<Real<L>>(1 / growth);
}

TREADLE_INSTANTIATE_FUNCTION(build_levels);
TREADLE_INSTANTIATE_FUNCTION(refresh_levels);
TREADLE_INSTANTIATE_FUNCTION(refresh_finest);

}  // namespace treadle::detail
