// MATLAB files are read by matio in a program of its own, treadle-mat (io/matio). Nothing else then
// links or loads HDF5, and a damaged file can crash only that program.
//
//   treadle-mat FILE matrix|system|vectors VARIABLE
//
// A `system` is a matrix and, if the file has one, its right-hand side. VARIABLE may be empty. The
// answer is lines of text, of which some are followed by one-dimensional .npy arrays:
//
//   dense FIELD ROWS COLS     real parts by columns, then imaginary parts if FIELD is complex
//   sparse FIELD ROWS COLS    column offsets, row indices, then the values likewise
//   warning TEXT
//   error TEXT, or end
#pragma once

#include <concepts>
#include <string_view>

#include "io/recognise.hpp"

namespace treadle::detail {

inline bool looks_like_matlab(std::string_view head) {
  // The first releases that wrote version 7.3 called it 7.0.
  return head.starts_with("MATLAB 5.0 MAT") || head.starts_with("MATLAB 7.3 MAT") ||
         head.starts_with("MATLAB 7.0 MAT");
}

template <std::floating_point R>
AnyFile<R> read_matlab(Stream& in, Sought sought, const Reading& reading);

}  // namespace treadle::detail
