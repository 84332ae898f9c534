#include "precond/amg/coarsening.hpp"

#include "precond/amg/classical.hpp"
#include "precond/amg/smoothed_aggregation.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/row_statistics.hpp"

namespace treadle::detail {

template <Scalar W>
bool needs_classical(const Rows<W>& a, const NearNull<W>& near_null) {
  return a.rows > 0 && near_null.block == 1 && near_null.vectors.empty() &&
         opposing_share(a) >= tuning::kLeastClassicalOpposing;
}

template <Scalar L>
Coarsening<L> classical_coarsening(const Team& team) {
  return [team, otherwise = smoothed_aggregation<L>({}, tuning::kMostGrowth, team)](
             const Rows<Wide<L>>& a, double radius) -> Transfer<L> {
    Csr<L> p = classical_prolongator<L>(a, team);
    if (!shrinks_enough(a.rows, p.cols())) return otherwise(a, radius);
    AnyProlongator<L> made = matrix_prolongator(std::move(p), 1, team);
    if (made->growth(a) > tuning::kMostGrowth) return otherwise(a, radius);
    return {std::move(made)};
  };
}

TREADLE_INSTANTIATE_WIDE_FUNCTION(needs_classical);
TREADLE_INSTANTIATE_FUNCTION(classical_coarsening);

}  // namespace treadle::detail
