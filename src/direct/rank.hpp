#pragma once

#include <cstdint>

namespace treadle::detail {

/// What factors show of a matrix's least singular values.
enum class Rank : std::uint8_t {
  full,
  blurred,    ///< they trail off into the rounding, as those of Hilbert's matrix do
  deficient,  ///< some are lost in the rounding, and far below all the others
};

/// What to do with a pivot of a definite matrix that is negative, or zero to within the rounding
/// of A(j, j).
enum class IfNegligible : std::uint8_t {
  refuse,
  restore,  ///< use A(j, j), which solves the consistent systems of a semidefinite matrix
};

}  // namespace treadle::detail
