// PETSc's binary files: objects one after another, big-endian, each opened by the number of its
// class. Integers have 32 or 64 bits throughout, and nothing says what type the values have.
//
//   Mat   class, rows, columns, entries, each row's length, column indices, values
//         class, rows, columns, -1, every value row by row
//   Vec   class, length, values
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "io/formats/npy_header.hpp"
#include "io/reading.hpp"
#include "io/writing.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

inline constexpr std::int64_t kPetscVec = 1211214;
inline constexpr std::int64_t kPetscMat = 1211216;

struct PetscObject {
  std::int64_t class_number;
  std::int64_t integer_bytes;
};

/// The one that starts at these bytes, if any does.
std::optional<PetscObject> petsc_object_at(std::string_view bytes);

inline bool looks_like_petsc(std::string_view head) {
  return petsc_object_at(head).has_value();
}

/// Describes the next `count` values, whose type the options name or the file shows.
NpyHeader petsc_values_ahead(Stream& in, std::int64_t count, const Reading& reading);

/// Reads up to the values of a Vec that is the first object, and describes them.
NpyHeader read_petsc_vec_header(Stream& in, const Reading& reading);

/// The first object. A Vec that follows a Mat and has a value for each row is its right-hand side.
template <std::floating_point R>
AnyFile<R> read_petsc(Stream& in, const Reading& reading);

/// In double precision, which a usual build of PETSc expects. These borrow the arrays.
template <Scalar T>
Contents as_petsc(const Rows<T>& a);
template <Scalar T>
Contents as_petsc(std::span<const T> vector);

/// What precedes the values of a Vec, and is the `header` of its Contents.
std::string petsc_vec_header(std::int64_t length);

}  // namespace treadle::detail
