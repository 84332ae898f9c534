#pragma once

#include <petscksp.h>

#include <cstdint>
#include <type_traits>

#include "harness/timing.hpp"

namespace bench {

static_assert(std::is_same_v<PetscInt, int> && std::is_same_v<PetscScalar, double>);

struct World {
  World() {
    MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
    MPI_Comm_size(PETSC_COMM_WORLD, &size);
  }
  int rank = 0;
  int size = 1;
};

/// The slowest rank's time, so that all ranks agree on it.
template <class Work>
double seconds_on_all_ranks(const Work& work, std::int64_t calls = 1) {
  MPI_Barrier(PETSC_COMM_WORLD);
  double seconds = seconds_of(work, calls);
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, PETSC_COMM_WORLD);
  return seconds;
}

/// |b - A x| / |b|
inline double relative_residual(Mat a, Vec b, Vec x) {
  Vec r = nullptr;
  VecDuplicate(b, &r);
  MatResidual(a, b, x, r);
  double r_norm = 0;
  double b_norm = 0;
  VecNorm(r, NORM_2, &r_norm);
  VecNorm(b, NORM_2, &b_norm);
  VecDestroy(&r);
  return r_norm / b_norm;
}

}  // namespace bench
