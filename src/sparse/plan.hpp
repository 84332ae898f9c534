// Chooses a storage format from what the entries show.
#pragma once

#include <memory>
#include <string>

#include "sparse/formats/format.hpp"

namespace treadle::detail {

template <Scalar T>
struct Plan {
  std::unique_ptr<Format<T>> format;  ///< null where the matrix should stay in compressed rows
  std::int64_t cycles = 0;            ///< of one product on one core, roughly
  bool symmetric = false;             ///< known to equal its transpose, entry for entry
  std::string reason;
};

/// Depends on the matrix alone, never on the team or a timer.
template <Scalar T>
Plan<T> make_plan(const Rows<T>& a, std::int64_t expected_products, const Team& team);

}  // namespace treadle::detail
