#pragma once

#include <vector>

#include "solve/driver.hpp"
#include "solve/stages.hpp"

namespace treadle::detail {

/// Takes the rungs in turn until one solves the system, or shows that none can. Returns at least
/// one choice.
template <Scalar T>
std::vector<Choice> climb(Stages<T>& stages, Driver<T>& driver);

}  // namespace treadle::detail
