// Which of a MATLAB file's arrays is meant. Where several could be, an Error lists them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/matio/mat_file.hpp"

namespace treadle::detail {

/// `name` is that of an array, or of a struct to look in, or empty.
const MatArray& choose_matrix(std::span<const MatArray> arrays, std::string_view name);
const MatArray& choose_vectors(std::span<const MatArray> arrays, std::string_view name);

struct RhsChoice {
  const MatArray* array = nullptr;
  std::string warning;  ///< if there is none, but the file seems to hold one
};

/// The array named b beside the matrix, which must fit it.
RhsChoice choose_rhs(const MatFile& file, const MatArray& matrix);

}  // namespace treadle::detail
