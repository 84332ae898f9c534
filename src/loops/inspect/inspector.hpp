// A pass over the outermost loop, before it runs, that finds how far it reaches into some arrays.
#pragma once

#include <map>
#include <string>

#include "loops/emit/guard.hpp"
#include "loops/inspect/slice.hpp"

namespace treadle::loops {

struct Inspector {
  Lines variables;
  /// An expression of several lines. It sets them, and fails if two iterations share a stretch.
  std::string check;
  bool is_costly = false;        ///< about as much as the loop itself
  std::map<int, Reach> extents;  ///< the variables for the addresses of each array's ends
};

/// Has `guard` require that the loop is entered. Throws a Refusal with the cause if there is none.
Inspector inspector_for(const Nest& nest, const std::map<int, Purpose>& wanted, Guard& guard);

}  // namespace treadle::loops
