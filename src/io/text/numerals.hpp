#pragma once

#include <cstdint>
#include <string>

namespace treadle::detail {

/// Appends numbers to text, whatever the locale.
void append_index(std::string& text, std::int64_t index);

/// Zero digits means the fewest that read back bit for bit.
void append_real(std::string& text, float value, int digits);
void append_real(std::string& text, double value, int digits);

}  // namespace treadle::detail
