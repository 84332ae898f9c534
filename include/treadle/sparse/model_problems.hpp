// Systems that need no file.
#pragma once

#include <cstdint>

#include <treadle/sparse/csr.hpp>

namespace treadle {

/// The finite-difference Laplacian on a grid of `side` points along each of 1 to 3 axes, with zero
/// beyond its edges: 2 * dimensions on the diagonal, and -1 for each neighbour. A grid that exceeds
/// the index limit or the machine's memory is an Error.
Csr<double> poisson(int dimensions, std::int64_t side, ThreadOptions options = {});

}  // namespace treadle
