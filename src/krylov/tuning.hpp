#pragma once

#include <cstdint>

#include "core/scalar.hpp"

namespace treadle::detail::tuning {

// The elements that a thread takes at a time. Fixed, so that sums have the same bits on any team.
inline constexpr std::int64_t kPassBlock = 4096;
inline constexpr std::int64_t kPassCyclesPerElement = 2;

// Gram-Schmidt is repeated if it leaves less than this share of the squared norm.
inline constexpr double kReorthogonalise = 1e-3;
// If a round of GMRES leaves more than the first share of the residual, the restart doubles. Above
// the second it has stalled.
inline constexpr double kLittleGmresGain = 0.25;
inline constexpr double kNoGmresGain = 1 - 1e-6;

// Pipelined CG recomputes its products after so many iterations, or once r . M r has fallen by this
// factor. Multigrid may work in single precision, and leave errors of 1e-6 in M r.
template <Scalar T>
inline constexpr int kReplacementPeriod = kIsSingle<T> ? 10 : 50;
template <Scalar T>
inline constexpr double kReplacementFall = kIsSingle<T> ? 1e-5 : 1e-9;

}  // namespace treadle::detail::tuning
