#pragma once

#include <optional>

#include "peers/petsc.hpp"

namespace bench {

/// Tries the solvers that an expert would on the problem with its random b, and returns the
/// fastest under its name. Returns nothing where PETSc is absent, or none converges.
std::optional<Contender> fastest_petsc_solver(Petsc& petsc, const Problem& problem, int ranks);

/// The same for CG with hypre or GAMG, on a definite problem with its own b.
std::optional<Contender> fastest_petsc_multigrid(Petsc& petsc, const Problem& problem, int ranks,
                                                 double rtol);

}  // namespace bench
