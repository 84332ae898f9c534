// Rows and columns as messages number them.
#pragma once

#include <cstdint>
#include <string>

#include <treadle/core/numbering.hpp>

namespace treadle::detail {

inline std::int64_t shown(std::int64_t index) {
  return index + MessageNumbering::first();
}

/// Follows the numbers in a message.
inline std::string how_counted() {
  return "(counted from " + std::to_string(MessageNumbering::first()) + ")";
}

}  // namespace treadle::detail
