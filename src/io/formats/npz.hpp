// The zip of .npy arrays that scipy.sparse.save_npz writes.
#pragma once

#include <concepts>
#include <functional>

#include "io/bytes/archive.hpp"
#include "io/reading.hpp"
#include "io/writing.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

bool is_npz_member(std::string_view path);

using NextMember = std::function<std::optional<Archive::Member>()>;

template <std::floating_point R>
MatrixFile<R> read_npz(Archive::Member first, const NextMember& next, const Stream& file,
                       const Reading& reading);

/// In compressed rows, and not deflated, which loads many times faster.
template <Scalar T>
void write_npz(const Rows<T>& a, const Destination& destination, const Team& team,
               const FileProgress& progress);

}  // namespace treadle::detail
