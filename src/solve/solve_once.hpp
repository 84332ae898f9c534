#pragma once

#include <span>

#include "solve/setup_cache.hpp"

namespace treadle::detail {

/// Checks b and x, runs the attempts, and says how that ended. It is collective, and to be called
/// within `together`.
template <Scalar T>
Report solve_once(SetupCache<T>& cache, std::span<const T> b, std::span<T> x,
                  const SolveOptions& options);

}  // namespace treadle::detail
