// MATSBAIJ is saved as MATBAIJ is, but with only the blocks on and above the diagonal. Each is
// full, zeros included. The file records neither that, nor the size of a block.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include <treadle/core/error.hpp>

#include "io/formats/petsc.hpp"
#include "io/triangle.hpp"

namespace treadle {

std::string_view name(PetscSymmetry symmetry) {
  constexpr std::array kNames{"auto", "general", "symmetric", "hermitian"};
  const auto index = static_cast<std::size_t>(symmetry);
  if (index >= kNames.size()) throw Error("no such symmetry of a PETSc matrix");
  return kNames[index];
}

namespace detail {
namespace {

/// The last row of a diagonal block reaches farthest to the left.
std::int64_t block_size_shown(const Pattern& a) {
  std::int64_t reach = 0;
  for (std::int64_t i = 0; i < a.rows; ++i) {
    if (a.length(i) > 0) reach = std::max(reach, i - a.columns_of(i).front());
  }
  return reach + 1;
}

/// The number of entries above the diagonal blocks, or 0 unless `a` is full blocks on and above it.
std::int64_t entries_to_mirror(const Pattern& a, std::int64_t block) {
  if (a.rows != a.cols || a.rows % block != 0) return 0;
  std::int64_t count = 0;
  for (std::int64_t i = 0; i < a.rows; ++i) {
    const std::int64_t top = i - i % block;
    const auto columns = a.columns_of(i);
    if (a.length(i) % block != 0 || !std::ranges::equal(columns, a.columns_of(top))) return 0;
    for (std::int64_t k = 0; k < a.length(i); k += block) {
      const std::int64_t left = columns[k];
      if (left < top || left % block != 0 || columns[k + block - 1] != left + block - 1) return 0;
      if (left > top) count += block;
    }
  }
  return count;
}

}  // namespace

template <Scalar T>
Csr<T> whole_petsc_matrix(Csr<T> stored, const Reading& reading) {
  const PetscSymmetry named = reading.options.read.petsc_symmetry;
  if (named == PetscSymmetry::general) return stored;
  const Rows<T> a = rows_of(stored);
  const std::int64_t block = block_size_shown(a);
  const std::int64_t images = entries_to_mirror(a, block);
  if (images == 0) return stored;
  if (named == PetscSymmetry::automatic) {
    throw Error(fmt::format(
        "it has nothing below its diagonal{}, so it may be half of a MATSBAIJ; with "
        "--petsc-symmetry, or petsc_symmetry, name it symmetric or hermitian to have the rest "
        "filled in, or general if it is triangular",
        block == 1 ? "" : fmt::format(" blocks of {0} x {0}", block)));
  }

  const Symmetry symmetry =
      named == PetscSymmetry::hermitian ? Symmetry::hermitian : Symmetry::symmetric;
  Triplets<T> whole = room_for<T>(a.rows, a.cols, a.nonzeros() + images);
  std::int64_t next = 0;
  for (std::int32_t i = 0; i < a.rows; ++i) {
    for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      const std::int32_t j = a.columns[k];
      set_entry(whole, next++, i, j, a.values[k]);
      if (j / block > i / block) set_entry(whole, next++, j, i, mirrored(a.values[k], symmetry));
    }
  }
  stored = {};
  return assemble(std::move(whole), reading.team);
}

TREADLE_INSTANTIATE_FUNCTION(whole_petsc_matrix);

}  // namespace detail
}  // namespace treadle
