#pragma once

#include <concepts>
#include <cstdint>
#include <string>

namespace treadle::detail {

/// Appends numbers to text, whatever the locale.
void append_index(std::string& text, std::int64_t index);

/// Zero digits means the fewest that read back bit for bit.
template <std::floating_point R>
void append_real(std::string& text, R value, int digits);

}  // namespace treadle::detail
