#pragma once

#include <iosfwd>
#include <string_view>
#include <type_traits>

namespace treadle {

/// Prints the `name` that each of Treadle's enumerations has.
template <class Enum, class Traits>
  requires std::is_enum_v<Enum> && requires(Enum value) { std::string_view(name(value)); }
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, Enum value) {
  return stream << name(value);
}

}  // namespace treadle
