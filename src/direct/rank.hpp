#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace treadle::detail {

/// What factors show of a matrix's least singular values.
enum class Rank : std::uint8_t {
  full,
  blurred,    ///< they trail off into the rounding, as those of Hilbert's matrix do
  deficient,  ///< some are lost in the rounding, and far below all the others
};

/// Arbitrary values, the same in every run. Solving for them shows how large an inverse is.
template <class W>
std::vector<W> probe_vector(std::int64_t size) {
  std::minstd_rand random;
  std::vector<W> values(size);
  for (W& value : values) value = static_cast<double>(random()) * 0x1p-30 - 0.5;
  return values;
}

}  // namespace treadle::detail
