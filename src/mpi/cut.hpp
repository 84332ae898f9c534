// Cuts a rank's entries into those whose x and y it owns, and the rest.
#pragma once

#include <treadle/mpi/matrix.hpp>
#include <treadle/sparse/csr.hpp>

#include "sparse/csr/assemble.hpp"
#include "sparse/spread/border.hpp"

namespace treadle::detail {

/// Borrowed compressed lines that are known to be valid, with indices into the whole matrix.
template <Scalar T>
struct CompressedLines {
  HeldBy held_by;
  std::int64_t count;
  Indices offsets;
  Indices indices;
  std::span<const T> values;
};

/// The rows and the columns that count as inside.
struct Window {
  mpi::Segment rows;
  mpi::Segment cols;
};

/// The lines are those of the window. Throws Error if a part has more indices than one matrix can.
template <Scalar T>
Cut<T> cut_at(const CompressedLines<T>& lines, const Window& window, const Team& team);

template <Scalar T>
Cut<T> cut_at(Triplets<T> entries, const Window& window, const Team& team);

}  // namespace treadle::detail
