#pragma once

#include "precond/amg/levels.hpp"

namespace treadle::detail {

/// The inverse of a level, if it is small, or if its factor costs little beside a finest level with
/// so many entries a rank; otherwise null, as it is unless one rank has all rows. Collective. The
/// level may be singular: an eigenvector whose energy is no more than that in the diagonal matrix
/// `rounding` is grounded.
template <Scalar L>
AnyOperator<L> coarse_solver(const LevelMatrix<L>& level, std::span<const double> rounding,
                             std::int64_t finest_entries, const Team& team);

}  // namespace treadle::detail
