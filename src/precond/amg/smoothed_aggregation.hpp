#pragma once

#include "precond/amg/levels.hpp"
#include "precond/amg/tentative.hpp"

namespace treadle::detail {

/// Coarsening by smoothed aggregation (Vanek, Mandel and Brezina), for one set-up.
template <Scalar L>
Coarsening<L> smoothed_aggregation(NearNull<Wide<L>> near_null, const Team& team);

}  // namespace treadle::detail
