// The run-time check under which the model of a nest holds.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "loops/emit/expressions.hpp"
#include "loops/schedule/schedule.hpp"

namespace treadle::loops {

struct Guard {  // NOLINT(bugprone-exception-escape): isl's objects have no moves
  std::vector<std::string> checks;         ///< all must hold; none if nothing is assumed
  isl::set known;                          ///< what they say of the parameters
  std::vector<std::pair<int, int>> apart;  ///< the arrays that they compare the addresses of
  /// For each parameter that may trap, how many of the checks must come before any use of it.
  std::map<std::string, std::size_t> readable_after;
};

Guard guard_of(const Nest& nest, const Node& schedule);

/// Adds checks that the parameters are within `required`, in an order in which none can trap.
void require(const Nest& nest, const isl::set& required, Guard& guard);

/// The values of the named constants that the model has built in.
isl::set pinned_values(const Nest& nest);

/// The first offset from an array's name that is accessed, and the one after the last.
struct Reach {
  std::string begin;
  std::string end;
};

/// Of a nest whose parameters are within `known`, for which the array must be accessed.
Reach reach_of(const Nest& nest, int array, const isl::set& known);

}  // namespace treadle::loops
