#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "sparse/formats/cycles.hpp"
#include "sparse/formats/format.hpp"

namespace treadle::detail {

/// A format's offer to hold a matrix, made from counts before anything large is allocated.
template <Scalar T>
struct Candidate {
  std::string name;
  std::string finding;            ///< what in the entries suits the format, as a clause
  double bytes = 0;               ///< that a product reads of the matrix
  double cycles = 0;              ///< that a product takes on one core if everything is in cache
  bool needs_symmetry = false;    ///< holds one triangle, so may be built only if that is enough
  bool reads_x_in_order = false;  ///< however the columns are scattered
  /// Borrows the matrix that the offer was made for.
  std::function<std::unique_ptr<Format<T>>(const Team&)> build;
};

/// The place of sample `s` of `samples` among `size` items: somewhere in its own share of them, but
/// not at even steps, which could fall in with the period of a grid.
inline std::int64_t sample_at(std::int64_t s, std::int64_t samples, std::int64_t size) {
  constexpr std::int64_t kPrime = 7919;
  const std::int64_t first = size * s / samples;
  return first + (s + 1) * (s + 1) * kPrime % (size * (s + 1) / samples - first);
}

}  // namespace treadle::detail
