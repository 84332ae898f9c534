#pragma once

#include <cstdint>

#include "loops/emit/guard.hpp"
#include "loops/emit/scope.hpp"

namespace treadle::loops {

enum class Variant : std::uint8_t {
  openmp,
  at_any_size,  ///< the same, but a small nest does not fall back to its original loops
  reversed,     ///< on one thread, with all that might run at once in reverse order
};

/// The loops of `ast`, which `ast_of` made.
Lines print_loops(const Nest& nest, const isl::ast_node& ast, const Guard& guard, Variant variant);

}  // namespace treadle::loops
