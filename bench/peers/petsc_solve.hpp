#pragma once

#include <span>
#include <string>

#include "harness/problem.hpp"
#include "peers/petsc_world.hpp"

namespace bench {

/// A x = b, laid out as a PETSc user who knew the matrix would: with
/// its block size and any rigid motions, and with a share of both fields of a saddle point on each
/// rank.
class PetscSolves {
 public:
  struct Result {
    double seconds = 0;  ///< of set-up and solve
    double residual = 1;
    int iterations = 0;
  };

  /// Every rank passes the whole system.
  PetscSolves(const Problem& problem, std::span<const double> b, double rtol);
  PetscSolves(const PetscSolves&) = delete;
  PetscSolves& operator=(const PetscSolves&) = delete;
  ~PetscSolves();

  /// Sets up a new solver from PETSc's options, and gives up after `most_seconds`.
  Result solve(const std::string& options, double most_seconds);

 private:
  double rtol_;
  Mat a_ = nullptr;
  Vec b_ = nullptr;
  Vec x_ = nullptr;
};

}  // namespace bench
