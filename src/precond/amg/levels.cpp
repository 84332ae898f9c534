#include "precond/amg/levels.hpp"

#include <cstddef>

#include "core/supervision.hpp"
#include "dist/repartition.hpp"
#include "precond/amg/coarsest.hpp"
#include "precond/amg/level_rules.hpp"
#include "precond/amg/upwind.hpp"

namespace treadle::detail {
namespace {

template <Scalar L>
void load(Level<L>& level, const LevelMatrix<L>& a, bool is_finest, const Host& host) {
  const Converted<L> converted(a.csr.local, host.team, a.scale);
  const DistCsr<L> csr(converted.rows(), a.csr.row_map, a.csr.column_map);
  level.map = csr.row_map;
  level.entries = csr.nonzeros();
  level.a = a.op ? a.op : store(csr, level.own, host);
  level.spectrum = estimate_spectrum<L>({csr, level.a, a.hermitian}, host);
  const bool may_patch = is_finest && !level.spectrum.is_dominant;
  level.patches = may_patch ? Patches<L>(a.csr, a.scale, host.team) : Patches<L>();
  level.coarse_factor = 1;
}

/// What rounding may add to a row of the finest level, or take from it: that of the entries, and
/// the energy of that of the prolongators.
template <Scalar L>
Buffer<double> rounding_of(const LevelMatrix<L>& a, const Spectrum<L>& spectrum, const Host& host) {
  const double share = tuning::kEntryRoundings * a.epsilon +
                       tuning::kProlongatorRoundings * kEpsilon<L> * kEpsilon<L>;
  Buffer<double> rounding(a.csr.local.rows);
  HostSpace<L>(IndexMap(a.csr.local.rows), host).run([&](std::int64_t i) {
    rounding[i] = share * inverse_or_zero(a.scale * std::abs(spectrum.inverse_diagonal[i]));
  });
  return rounding;
}

/// Moves a coarse level to fewer ranks, where that pays.
template <Scalar L>
void gather(DistCsr<Wide<L>>& coarse, Transfer<L>& transfer, NearNull<Wide<L>>& near_null,
            std::int64_t finest_entries, const Team& team) {
  if (coarse.is_whole()) return;
  const bool is_slight =
      suits_one_rank(coarse.row_map.global_size(), coarse.nonzeros(), finest_entries);
  const auto migration =
      gathering(coarse.local, coarse.column_map, is_slight ? 1 : coarse.comm().size(), team);
  if (!migration) return;
  coarse = migration->moved(coarse, team);
  near_null.vectors = migration->template moved<Wide<L>>(near_null.vectors, near_null.count);
  transfer.p = after_migration(std::move(transfer.p), *migration, team);
}

/// Fills the levels from the finest down. `coarsen` is null if they have their transfers.
template <Scalar L>
void descend(Levels<L>& levels, LevelMatrix<L> a, const Coarsening<L>& coarsen,
             NearNull<Wide<L>> near_null, const Host& host) {
  const std::int64_t finest_entries = a.csr.nonzeros() / a.csr.comm().size();
  Buffer<double> rounding;  // only a Hermitian level is factored
  for (std::size_t depth = 0;; ++depth) {
    Level<L>& level = coarsen ? levels.emplace_back() : levels[depth];
    load(level, a, depth == 0, host);
    if (depth == 0 && a.hermitian) rounding = rounding_of(a, level.spectrum, host);
    if (!level.transfer.p) level.solver = coarse_solver<L>(a, rounding, finest_entries, host.team);
    if (coarsen && !level.solver) {
      Supervision::checkpoint();
      level.transfer = coarsen(a.csr, level.spectrum.radius, near_null);
      Supervision::checkpoint();
    }
    if (!level.transfer.p) break;
    a = {level.transfer.p->galerkin_product(a.csr), a.hermitian, a.scale};
    if (coarsen) gather(a.csr, level.transfer, near_null, finest_entries, host.team);
    if (a.hermitian) {
      rounding = level.transfer.p->lumped(rounding);
    } else {
      a.csr = upwinded(a.csr, level.transfer.coarse_block, host.team);
    }
  }
}

}  // namespace

template <Scalar L>
Levels<L> build_levels(const LevelMatrix<L>& a, const Coarsening<L>& coarsen,
                       NearNull<Wide<L>> near_null, const Host& host) {
  Levels<L> levels;
  descend(levels, a, coarsen, std::move(near_null), host);
  return levels;
}

template <Scalar L>
void refresh_levels(Levels<L>& levels, const LevelMatrix<L>& a, const Host& host) {
  descend<L>(levels, a, nullptr, {}, host);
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
