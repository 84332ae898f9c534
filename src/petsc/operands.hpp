// PETSc's matrices and vectors, as Treadle takes them.
#pragma once

#include <petscmat.h>

#include <span>
#include <vector>

#include "petsc/calls.hpp"

namespace treadle::petsc {

/// This rank's entries of a vector, while this lives. T is const for reading.
template <class T>
class Entries {
 public:
  explicit Entries(Vec vector) : vector_(vector) {
    call(VecGetLocalSize(vector, &size_));
    if constexpr (std::is_const_v<T>) {
      call(VecGetArrayRead(vector, &data_));
    } else {
      call(VecGetArrayWrite(vector, &data_));
    }
  }
  Entries(const Entries&) = delete;
  Entries& operator=(const Entries&) = delete;
  ~Entries() {
    if constexpr (std::is_const_v<T>) {
      static_cast<void>(VecRestoreArrayRead(vector_, &data_));
    } else {
      static_cast<void>(VecRestoreArrayWrite(vector_, &data_));
    }
  }

  std::span<T> span() const { return {data_, static_cast<std::size_t>(size_)}; }

 private:
  Vec vector_;
  T* data_ = nullptr;
  PetscInt size_ = 0;
};

/// This rank's rows, with column indices into the whole matrix.
struct Rows {
  PetscInt cols = 0;
  std::vector<PetscInt> offsets;
  std::vector<PetscInt> columns;
  std::vector<PetscScalar> values;
};

/// `a` itself, or a copy if it has another format. Throws Error if it has no entries, or if its
/// rows and columns are not distributed alike.
Owned<Mat> as_aij(Mat a);

Rows rows_of(Mat aij);

/// This rank's segments of the vectors that span `space`, one after another. None for a null
/// `space`, or for the constants alone, which multigrid assumes.
std::vector<PetscScalar> basis_of(MatNullSpace space, PetscInt rows);

/// Whether the null space of a matrix with this norm is that of its transpose too.
bool is_left_null_space(MatNullSpace space, Mat aij, PetscReal norm);

}  // namespace treadle::petsc
