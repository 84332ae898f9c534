#pragma once

#include <cstdint>

namespace treadle::detail {

/// What factors show of a matrix's least singular values.
enum class Rank : std::uint8_t {
  full,
  blurred,    ///< they trail off into the rounding, as those of Hilbert's matrix do
  deficient,  ///< some are lost in the rounding, and far below all the others
};

}  // namespace treadle::detail
