#pragma once

#include <cstdint>

namespace treadle::detail {

/// A bijection that spreads every bit over the word: the finaliser of SplitMix64.
constexpr std::uint64_t mixed(std::uint64_t word) {
  word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
  word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
  return word ^ (word >> 31);
}

}  // namespace treadle::detail
