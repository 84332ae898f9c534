#include "petsc/operands.hpp"

#include <fmt/core.h>

#include <treadle/mpi/job.hpp>

namespace treadle::petsc {
namespace {

struct Basis {
  bool has_constants = false;
  std::span<const Vec> vectors;
};

Basis vectors_of(MatNullSpace space) {
  if (space == nullptr) return {};
  PetscBool has_constants = PETSC_FALSE;
  PetscInt count = 0;
  const Vec* vectors = nullptr;
  call(MatNullSpaceGetVecs(space, &has_constants, &count, &vectors));
  return {has_constants == PETSC_TRUE, {vectors, static_cast<std::size_t>(count)}};
}

void check_has_entries(Mat a) {
  PetscBool has_rows = PETSC_FALSE;
  PetscBool has_parts = PETSC_FALSE;
  call(MatHasOperation(a, MATOP_GET_ROW, &has_rows));
  call(PetscObjectTypeCompareAny(object(a), &has_parts, MATNEST, MATIS, ""));
  if (has_rows == PETSC_TRUE || has_parts == PETSC_TRUE) return;
  MatType type = nullptr;
  call(MatGetType(a, &type));
  throw Error(
      fmt::format("-pc_type treadle needs the entries of the preconditioning matrix, which type {} "
                  "does not give",
                  type));
}

}  // namespace

Owned<Mat> as_aij(Mat a) {
  PetscInt rows = 0;
  PetscInt cols = 0;
  call(MatGetLocalSize(a, &rows, &cols));
  mpi::together(ranks_of(a), [&] {
    if (rows == cols) return;
    throw Error(fmt::format("-pc_type treadle needs as many local rows as columns, not {} and {}",
                            rows, cols));
  });
  PetscBool is_aij = PETSC_FALSE;
  call(PetscObjectBaseTypeCompareAny(object(a), &is_aij, MATSEQAIJ, MATMPIAIJ, ""));
  if (is_aij == PETSC_TRUE) return share(a);
  check_has_entries(a);
  Mat copy = nullptr;
  call(MatConvert(a, MATAIJ, MAT_INITIAL_MATRIX, &copy));
  return Owned<Mat>(copy);
}

Rows rows_of(Mat aij) {
  Rows rows;
  PetscInt first = 0;
  PetscInt end = 0;
  MatInfo info;
  call(MatGetSize(aij, nullptr, &rows.cols));
  call(MatGetOwnershipRange(aij, &first, &end));
  call(MatGetInfo(aij, MAT_LOCAL, &info));
  mpi::together(ranks_of(aij), [&] {
    rows.offsets.reserve(end - first + 1);
    rows.columns.reserve(static_cast<std::size_t>(info.nz_used));
    rows.values.reserve(static_cast<std::size_t>(info.nz_used));
  });
  rows.offsets.push_back(0);
  for (PetscInt i = first; i < end; ++i) {
    PetscInt count = 0;
    const PetscInt* columns = nullptr;
    const PetscScalar* values = nullptr;
    call(MatGetRow(aij, i, &count, &columns, &values));
    rows.columns.insert(rows.columns.end(), columns, columns + count);
    rows.values.insert(rows.values.end(), values, values + count);
    rows.offsets.push_back(static_cast<PetscInt>(rows.columns.size()));
    call(MatRestoreRow(aij, i, &count, &columns, &values));
  }
  return rows;
}

std::vector<PetscScalar> basis_of(MatNullSpace space, PetscInt rows) {
  const Basis basis = vectors_of(space);
  if (basis.vectors.empty()) return {};
  std::vector<PetscScalar> all(basis.has_constants ? rows : 0, PetscScalar{1});
  for (Vec vector : basis.vectors) {
    const Entries<const PetscScalar> entries(vector);
    all.insert(all.end(), entries.span().begin(), entries.span().end());
  }
  return all;
}

bool is_left_null_space(MatNullSpace space, Mat aij, PetscReal norm) {
  // Assembly leaves a few roundings in each entry, and a row has up to hundreds.
  constexpr PetscReal kRounding = 1000 * PETSC_MACHINE_EPSILON;
  Vec right = nullptr;
  Vec left = nullptr;
  call(MatCreateVecs(aij, &right, &left));
  const Owned<Vec> product(right);
  const Owned<Vec> ones(left);
  call(VecSet(ones.get(), 1));

  const Basis basis = vectors_of(space);
  std::vector<Vec> vectors(basis.vectors.begin(), basis.vectors.end());
  if (basis.has_constants) vectors.push_back(ones.get());
  for (Vec v : vectors) {
    PetscReal before = 0;
    PetscReal after = 0;
    call(MatMultHermitianTranspose(aij, v, product.get()));
    call(VecNorm(v, NORM_INFINITY, &before));
    call(VecNorm(product.get(), NORM_INFINITY, &after));
    if (after > kRounding * norm * before) return false;
  }
  return true;
}

}  // namespace treadle::petsc
