#include "direct/cost.hpp"

#include <fmt/core.h>

#include "core/failures.hpp"
#include "core/os/memory.hpp"
#include "direct/tuning.hpp"

namespace treadle::detail {

void check_affordable(const FactorCost& cost, const Limits& limits) {
  if (cost.cycles > limits.budget) {
    throw Declined(Declined::Cause::time,
                   fmt::format("the factors would take {:.0e} operations", cost.operations));
  }
  const double room = room_for(cost.bytes, limits.max_memory);
  if (cost.bytes <= room) return;
  throw Declined(Declined::Cause::size,
                 fmt::format("the factor does not fit: it has {}, and {:.2f} MB are at hand",
                             in_words(cost), room / 1e6));
}

FactorCost at_best(const FactorCost& cost) {
  return {.operations = tuning::kDissectedFlops * cost.operations,
          .cycles = tuning::kDissectedFlops * cost.cycles};
}

FactorCost qr_cost(std::int64_t rows, std::int64_t cols) {
  const auto side = static_cast<double>(std::min(rows, cols));
  const double flops = 2 * static_cast<double>(std::max(rows, cols)) * side * side;
  return {side * (side + 1) / 2, flops, flops / tuning::kScalarFlopsPerCycle};
}

std::string in_words(const FactorCost& cost) {
  return fmt::format("{:.0f} entries, for {:.2g} operations and {:.2f} MB", cost.entries,
                     cost.operations, cost.bytes / 1e6);
}

}  // namespace treadle::detail
