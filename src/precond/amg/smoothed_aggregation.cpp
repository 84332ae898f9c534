#include "precond/amg/smoothed_aggregation.hpp"

#include <utility>

#include "precond/amg/smoothed_prolongator.hpp"
#include "precond/tuning.hpp"

namespace treadle::detail {

template <Scalar L>
Coarsening<L> smoothed_aggregation(NearNull<Wide<L>> near_null, const Team& team) {
  return [near_null = std::move(near_null), team, depth = 0](const Rows<Wide<L>>& a,
                                                             double radius) mutable -> Transfer<L> {
    if (a.rows <= tuning::kMostDenseRows) return {};
    const bool constants = near_null.vectors.empty();
    const int block = near_null.block;
    const Aggregates aggregates =
        aggregate(strength_of(a, block, team), tuning::kStrongShare, team);
    const int coarse_block =
        constants ? block : static_cast<int>(near_null.vectors.size() / a.rows);
    const auto coarse_rows = static_cast<double>(aggregates.count * coarse_block);
    if (coarse_rows == 0 || coarse_rows > tuning::kLeastShrink * static_cast<double>(a.rows))
      return {};
    if (depth++ == 0 && constants && a.rows >= tuning::kLeastUnsmoothedRows) {
      return {piecewise_constant_prolongator<L>(aggregates, block, team), coarse_block};
    }
    const Smoothing smoothing{.damping = tuning::kProlongatorDamping / radius,
                              .least_share = constants && block == 1 ? tuning::kSmoothedShare : 0};
    const Csr<Wide<L>> tentative = tentative_prolongator(aggregates, near_null, team);
    return {
        matrix_prolongator(smoothed_prolongator<L>(a, rows_of(tentative), smoothing, team), team),
        coarse_block};
  };
}

TREADLE_INSTANTIATE_FUNCTION(smoothed_aggregation);

}  // namespace treadle::detail
