// The -pc_treadle_* options.
#pragma once

#include <petscoptions.h>

#include <treadle/solve/solver.hpp>

namespace treadle::petsc {

/// In the types that PETSc reads. A tolerance or a count of 0 leaves Treadle's default.
struct Options {
  Method method = Method::automatic;
  Preconditioner preconditioner = Preconditioner::automatic;
  PetscReal rtol = 0;
  PetscReal atol = 0;
  PetscInt max_it = 0;
  PetscInt expected_solves = 1;
  PetscInt threads = 0;
  PetscBool precondition_only = PETSC_FALSE;

  bool operator==(const Options&) const = default;

  SolverOptions for_solver() const;
};

#if PETSC_VERSION_GE(3, 23, 0)
using OptionItems = PetscOptionItems;
#else
using OptionItems = PetscOptionItems*;
#endif

/// Changes those that the options database names, and describes all for -help.
// NOLINTNEXTLINE(readability-identifier-naming): PETSc's macros need the name
PetscErrorCode read_options(OptionItems PetscOptionsObject, Options& options);

}  // namespace treadle::petsc
