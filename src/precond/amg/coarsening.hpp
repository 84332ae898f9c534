// Which coarsening a matrix gets.
#pragma once

#include "precond/amg/levels.hpp"

namespace treadle::detail {

/// Aggregation serves systems, and diffusion whose couplings nearly all have one sign. Others need
/// classical interpolation, and the memory for its larger levels.
template <Scalar W>
bool needs_classical(const DistCsr<W>& a, const NearNull<W>& near_null);

/// For one set-up. A level that it would make too dense is aggregated.
template <Scalar L>
Coarsening<L> classical_coarsening(const Team& team);

}  // namespace treadle::detail
