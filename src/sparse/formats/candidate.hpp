#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "sparse/formats/format.hpp"

namespace treadle::detail {

/// A format's estimated cost for a matrix, known before anything large is allocated.
template <Scalar T>
struct Candidate {
  std::string name;
  std::string finding;            ///< why the format suits: a clause for `explain`
  double bytes = 0;               ///< that a product reads of the matrix
  double cycles = 0;              ///< that a product takes on one core if everything is in cache
  double extra_build_cycles = 0;  ///< beyond the few passes that any format takes
  bool needs_symmetry = false;    ///< stores one triangle, so A must equal A^T
  bool reads_x_in_order = false;  ///< or gathers it, however the columns are scattered
  /// Borrows the matrix that the estimate was made for.
  std::function<std::unique_ptr<Format<T>>(const Team&)> build;
};

/// Stratified sampling: an index in the s-th of `samples` equal parts of [0, size). A fixed stride
/// could alias with the period of a grid.
inline std::int64_t sample_at(std::int64_t s, std::int64_t samples, std::int64_t size) {
  constexpr std::int64_t kPrime = 7919;
  const std::int64_t first = size * s / samples;
  return first + (s + 1) * (s + 1) * kPrime % (size * (s + 1) / samples - first);
}

}  // namespace treadle::detail
