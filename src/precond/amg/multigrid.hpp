#pragma once

#include "precond/inverse.hpp"

namespace treadle::detail {

/// One cycle of smoothed-aggregation multigrid. `near_null` holds vectors one after another;
/// without any, each unknown of a mesh point gets a constant.
template <Scalar T>
AnyInverse<T> make_multigrid(const Target<T>& a, std::span<const T> near_null);

}  // namespace treadle::detail
