#include "precond/amg/coarsening.hpp"

#include "precond/amg/classical.hpp"
#include "precond/amg/smoothed_aggregation.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/row_statistics.hpp"

namespace treadle::detail {

template <Scalar W>
bool needs_classical(const DistCsr<W>& a, const NearNull<W>& near_null) {
  if (near_null.block > 1 || near_null.count > 0) return false;
  const double rows =
      a.comm().reduce(a.local.rows == 0 ? 0 : opposing_share(a.local) * a.local.rows);
  return rows > 0 && rows >= tuning::kLeastClassicalOpposing * a.row_map.global_size();
}

template <Scalar L>
Coarsening<L> classical_coarsening(const Team& team) {
  return
      [team, otherwise = smoothed_aggregation<L>(tuning::kMostGrowth, team)](
          const DistCsr<Wide<L>>& a, double radius, NearNull<Wide<L>>& near_null) -> Transfer<L> {
        DistCsr<L> p = classical_prolongator<L>(a, team);
        if (!shrinks_enough(a.row_map.global_size(), p.column_map.global_size()))
          return otherwise(a, radius, near_null);
        AnyProlongator<L> made = matrix_prolongator(std::move(p), 1, team);
        if (made->growth(a) > tuning::kMostGrowth) return otherwise(a, radius, near_null);
        return {std::move(made)};
      };
}

TREADLE_INSTANTIATE_WIDE_FUNCTION(needs_classical);
TREADLE_INSTANTIATE_FUNCTION(classical_coarsening);

}  // namespace treadle::detail
