#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/stream.hpp"

namespace treadle::detail {

inline constexpr std::string_view kNpySignature = "\x93NUMPY";

/// What precedes the elements of a NumPy array in a file.
struct NpyHeader {
  char kind = 'f';         ///< NumPy's letter: b, i, u, f, c for numbers; S, U text; M, m times
  std::int64_t width = 0;  ///< bytes an element
  bool swapped = false;    ///< its byte order is not this machine's
  std::vector<std::int64_t> shape;
  std::int64_t elements = 1;
};

/// Refuses sizes that the file cannot hold.
NpyHeader read_npy_header(Stream& in);

/// The header of a one-dimensional array in this machine's byte order.
std::string npy_header(char kind, std::int64_t width, std::int64_t length);

}  // namespace treadle::detail
