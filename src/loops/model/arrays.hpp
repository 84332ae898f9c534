// From the references of a nest to its arrays and accesses.
#pragma once

#include <string>
#include <vector>

#include "loops/model/reference.hpp"

namespace treadle::loops {

/// Of each statement.
using References = std::vector<std::vector<Reference>>;

/// Thrown at a place that the model has taken for a size, although the nest may write it.
struct Unsettled {
  std::string text;
};

/// Gives each array its shape, and each statement its accesses. Throws a Refusal if two arrays are
/// the same memory under different names.
void add_accesses(Nest& nest, References& references, AffineReader& reader,
                  const Definitions& definitions);

}  // namespace treadle::loops
