#include "direct/factorization.hpp"

#include <fmt/core.h>

#include "core/failures.hpp"
#include "core/os/memory.hpp"

namespace treadle::detail {

void check_affordable(const FactorCost& cost, const DirectOptions& options) {
  if (cost.cycles > options.budget) {
    throw Declined(Declined::Cause::time,
                   fmt::format("the factors would take {:.0e} operations", cost.operations));
  }
  const double room = room_for(cost.bytes, options.max_memory);
  if (cost.bytes <= room) return;
  throw Declined(Declined::Cause::size,
                 fmt::format("the factor does not fit: it has {:.0f} entries and needs about "
                             "{:.2f} MB, and {:.2f} MB are at hand",
                             cost.entries, cost.bytes / 1e6, room / 1e6));
}

}  // namespace treadle::detail
