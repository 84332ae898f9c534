#pragma once

#include <cstdint>
#include <span>
#include <variant>

namespace treadle {

/// A borrowed array of 32- or 64-bit indices that count from 0.
using Indices = std::variant<std::span<const std::int32_t>, std::span<const std::int64_t>>;

}  // namespace treadle
