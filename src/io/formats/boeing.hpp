// Harwell-Boeing and its successor Rutherford-Boeing: Duff, Grimes and Lewis, RAL-TR-97-031.
// After the header come pointers, indices, values and perhaps right-hand sides, in Fortran formats.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

#include "io/reading.hpp"
#include "io/text/fortran_format.hpp"
#include "io/text/lines.hpp"
#include "io/triangle.hpp"

namespace treadle::detail {

/// What the pointers delimit.
enum class BoeingLayout : std::uint8_t {
  columns,               ///< the row indices of each column
  elements,              ///< the variables of each dense element
  rectangular_elements,  ///< the rows of each dense element, and then its columns
};

/// What the header of a Harwell-Boeing or Rutherford-Boeing file declares.
struct BoeingHeader {
  Field field = Field::real;
  StoredSymmetry symmetry = StoredSymmetry::general;
  BoeingLayout layout = BoeingLayout::columns;
  std::int64_t rows = 0;   ///< or, of elements, the largest index
  std::int64_t lists = 0;  ///< of indices; there is one more pointer
  std::int64_t indices = 0;
  std::int64_t values = 0;
  std::int64_t size_line = 0;  ///< the number of the line that declares these

  FortranFormat pointer_format;
  FortranFormat index_format;
  FortranFormat value_format;

  struct RightHandSides {
    std::int64_t count = 0;  ///< 0 unless they are wanted
    bool is_full = true;     ///< else they are stored as the matrix is, sparse or by element
    std::int64_t indices = 0;
    std::int64_t size_line = 0;  ///< 0 if the file has none
    FortranFormat format;
  } rhs;
};

/// Consumes the header, and refuses sizes that the file cannot hold.
BoeingHeader read_boeing_header(Lines& lines, const Reading& reading);

/// Three letters in lower case, such as "rsa".
bool is_boeing_type(std::string_view word);

bool looks_like_boeing(std::string_view head);

template <std::floating_point R>
MatrixFile<R> read_boeing_matrix(Stream& in, const Reading& reading);

}  // namespace treadle::detail
