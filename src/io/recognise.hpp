// Finds out from a file's first bytes which reader it needs.
#pragma once

#include "io/reading.hpp"

namespace treadle::detail {

/// For the refusal of a file that may be in none of them.
inline constexpr std::string_view kFormatsRead =
    "The formats that are read are Matrix Market, Harwell-Boeing, PETSc binary, MATLAB, .npz, "
    ".npy, "
    "and tables of text: dense, or with --table a list of coordinates or edges.";

enum class Sought : std::uint8_t { matrix, vectors, either };

template <std::floating_point R>
AnyFile<R> read_recognised(Stream& in, Sought sought, const Reading& reading);

}  // namespace treadle::detail
