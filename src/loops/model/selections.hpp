#pragma once

#include <vector>

#include "loops/model/definitions.hpp"

namespace treadle::loops {

/// Recognises `if (test) found = 1`, `if (d < best) { best = d; at = i; }`,
/// `if (fabs(x[i]) > fabs(x[p])) p = i` and their like. It may add to what the nest assumes.
void find_selections(Statement& statement, Nest& nest, const Definitions& definitions);

/// The selections of some statements that store to the same places, under the same key if any.
struct Contest {
  struct Entry {
    const Access& target(std::size_t k) const { return statement->accesses[selection->targets[k]]; }

    const Statement* statement = nullptr;
    const Selection* selection = nullptr;
  };

  std::vector<int> arrays;  ///< of the targets
  std::vector<Entry> entries;
};

/// The one for `array`, if `statements` do nothing else with any of its targets. Else an empty one.
Contest contest_for(const Nest& nest, const std::vector<int>& statements, int array);

}  // namespace treadle::loops
