#pragma once

#include <array>

#include "comm/partition.hpp"
#include "mpi/cut.hpp"
#include "mpi/mpi_communicator.hpp"

namespace treadle::detail {

/// Who holds what.
struct Spread {
  MpiCommunicator comm;
  Partition x;
  Partition y;
  Team team;

  mpi::Segment own(const Partition& ranges) const {
    return {ranges.begin(comm.rank()), ranges.end(comm.rank())};
  }
  /// All exchanges but one take a rank's columns whole.
  Window window_for(Exchange exchange) const {
    return {exchange == Exchange::neighbours ? own(y) : mpi::Segment{0, y.total()}, own(x)};
  }
};

/// The caller's arrays, which are not yet checked.
template <Scalar T>
CompressedLines<T> lines_of(HeldBy held_by, Indices offsets, Indices indices,
                            std::span<const T> values) {
  static constexpr std::array<std::int32_t, 1> kNoLines{0};
  const auto count = std::visit([](auto array) { return std::ssize(array); }, span_of(offsets));
  if (count == 0) return {held_by, 0, kNoLines, indices, values};
  return {held_by, count - 1, offsets, indices, values};
}

/// Collective. Throws Error unless the lines of all ranks make a matrix. `length` is that of a
/// line. The result has a communicator of its own, so threads may use different ones at once.
template <Scalar T>
Spread checked_spread(MPI_Comm callers, const CompressedLines<T>& lines, std::int64_t length,
                      const mpi::MatrixOptions& options);

}  // namespace treadle::detail
