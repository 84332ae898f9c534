// The run-time check under which the model of a nest holds.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "loops/emit/expressions.hpp"
#include "loops/emit/lines.hpp"
#include "loops/schedule/schedule.hpp"

namespace treadle::loops {

/// The first offset from an array's name that is accessed, and the one after the last.
struct Reach {
  std::string begin;
  std::string end;
};

struct Guard {  // NOLINT(bugprone-exception-escape): isl's objects have no moves
  std::vector<std::string> checks;         ///< all must hold; none if nothing is assumed
  isl::set known;                          ///< what they say of the parameters
  std::vector<std::pair<int, int>> apart;  ///< the arrays that they compare the addresses of
  /// For each parameter that may trap, how many of the checks must come before any use of it.
  std::map<std::string, std::size_t> readable_after;

  /// Checks that pass over data, and so come after all others. They use the `variables`.
  std::vector<std::string> inspections;
  Lines variables;
  std::vector<std::string> findings;            ///< what they must show, in words
  std::vector<std::string> repays_inspections;  ///< tests of the sizes and the threads
  std::map<int, Reach> reaches;                 ///< of the arrays that threads have copies of
};

/// Throws a Refusal if no check can tell.
Guard guard_of(const Nest& nest, const Node& schedule);

/// Adds checks that the parameters are within `required`, in an order in which none can trap.
void require(const Nest& nest, const isl::set& required, Guard& guard);

/// The values of the named constants that the model has built in.
isl::set pinned_values(const Nest& nest);

/// Of a nest whose parameters are within `known`, for which the array must be accessed.
Reach reach_of(const Nest& nest, int array, const isl::set& known);
/// The addresses of both ends, with a comma between. The model or its type must tell them.
std::string bounds_of(const Nest& nest, int array, const isl::set& known);

}  // namespace treadle::loops
