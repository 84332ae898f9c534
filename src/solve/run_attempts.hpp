#pragma once

#include <vector>

#include "solve/driver.hpp"
#include "solve/setup_cache.hpp"

namespace treadle::detail {

/// Takes the attempts in turn until one solves the system, or shows that none can. Returns at least
/// one choice.
template <Scalar T>
std::vector<Choice> run_attempts(SetupCache<T>& cache, Driver<T>& driver);

}  // namespace treadle::detail
