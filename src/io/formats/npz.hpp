// The zip of .npy arrays that scipy.sparse.save_npz writes.
#pragma once

#include <concepts>

#include "io/bytes/archive.hpp"
#include "io/reading.hpp"

namespace treadle::detail {

/// Reads the rest of `archive`, whose first member is given.
template <std::floating_point R>
MatrixFile<R> read_npz(Archive& archive, Archive::Member first, const Stream& file,
                       const Reading& reading);

}  // namespace treadle::detail
