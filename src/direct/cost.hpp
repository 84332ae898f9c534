// What factors cost, and whether they may be made.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

#include <treadle/direct/cholesky.hpp>

namespace treadle::detail {

/// What an analysis foresees.
struct FactorCost {
  double entries = 0;
  double operations = 0;  ///< additions and multiplications, where a complex one counts as one
  double cycles = 0;      ///< on one core
  double bytes = 0;
  CholeskyOrdering ordering = CholeskyOrdering::amd;
};

struct Limits {
  /// The cycles on one core that the factors may take, with `solves` solves and as many residuals.
  double budget = HUGE_VAL;
  double solves = 1;
  double product_cycles = 0;
  std::optional<std::int64_t> max_memory = std::nullopt;
};

/// Throws Declined if the cost is over the budget, or does not fit in memory.
void check_affordable(const FactorCost& cost, const Limits& limits);

/// The least that another ordering, which a larger budget would allow, could make of this cost.
FactorCost at_best(const FactorCost& cost);

/// For a matrix that is tall or wide.
FactorCost qr_cost(std::int64_t rows, std::int64_t cols);

inline std::int64_t whole_bytes(const FactorCost& cost) {
  return static_cast<std::int64_t>(std::min(std::ceil(cost.bytes), 0x1p62));
}

/// The cost as a phrase that follows "the factor has" in a message.
std::string in_words(const FactorCost& cost);

}  // namespace treadle::detail
