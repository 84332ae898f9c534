#pragma once

#include "precond/amg/levels.hpp"

namespace treadle::detail {

/// Coarsening by smoothed aggregation (Vanek, Mandel and Brezina), for one set-up. A prolongator
/// is left unsmoothed if the next level would have over `most_growth` times the entries.
template <Scalar L>
Coarsening<L> smoothed_aggregation(double most_growth, const Team& team);

}  // namespace treadle::detail
