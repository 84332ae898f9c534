#pragma once

#include <string>
#include <vector>

#include "petsc/preconditioner.hpp"

namespace treadle::petsc {

/// The lines that -ksp_view shows.
std::vector<std::string> describe(const Options& options, const History& history);

}  // namespace treadle::petsc
