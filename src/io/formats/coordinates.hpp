// A table with a line for each entry of a sparse matrix or each edge of a graph. As for MATLAB's
// spconvert, the largest indices give the size, and a fourth column is the imaginary part.
#pragma once

#include <concepts>

#include "io/reading.hpp"
#include "io/text/table_text.hpp"
#include "io/writing.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

template <std::floating_point R>
MatrixFile<R> read_coordinate_table(TableText& text, const Reading& reading);

/// CSV under a header that leaves no doubt. `a` must have a row and a column. It borrows the
/// arrays.
template <Scalar T>
Contents as_coordinates(const Rows<T>& a, int digits);

}  // namespace treadle::detail
