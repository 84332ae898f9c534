#pragma once

#include <cstdint>

namespace treadle {

/// How many eigenvalues of a Hermitian matrix have each sign. Zero is to working precision.
struct Inertia {
  std::int64_t positive = 0;
  std::int64_t negative = 0;
  std::int64_t zero = 0;

  friend bool operator==(const Inertia&, const Inertia&) = default;
};

}  // namespace treadle
