#pragma once

#include <cstdint>
#include <optional>

#include "sparse/csr/stacked_rows.hpp"

namespace treadle::detail {

/// What it takes for a(i, j) to agree with a(j, i).
enum class Mirror : std::uint8_t {
  stored,     ///< both are stored, with the same bits: one triangle holds the whole matrix
  equal,      ///< they are equal; an absent entry is zero
  conjugate,  ///< they are conjugates, and the diagonal is real
  conjugate_to_rounding,  ///< as `conjugate`, but for a few roundings of sqrt|a(i, i) a(j, j)|
  equal_to_rounding,      ///< likewise
  pattern,                ///< both are stored
};

struct Position {
  std::int64_t row;
  std::int64_t column;
};

/// An entry of the square matrix `a` that disagrees with its mirror image, if there is one.
/// It is the same entry at any thread count.
template <Scalar T>
std::optional<Position> find_asymmetry(const StackedRows<T>& a, Mirror mirror, const Team& team);

template <Scalar T>
std::optional<Position> find_asymmetry(const Rows<T>& a, Mirror mirror, const Team& team) {
  return find_asymmetry(StackedRows<T>{a}, mirror, team);
}

}  // namespace treadle::detail
