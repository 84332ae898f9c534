#include "io/text/numerals.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <limits>

namespace treadle::detail {

void append_index(std::string& text, std::int64_t index) {
  const fmt::format_int numeral(index);
  text.append(numeral.data(), numeral.size());
}

template <std::floating_point R>
void append_real(std::string& text, R value, int digits) {
  constexpr std::size_t kLongest = 32;
  std::array<char, kLongest> numeral{};
  // Further digits would say nothing more about the value.
  digits = std::min(digits, std::numeric_limits<R>::max_digits10);
  const char* const end = digits == 0 ? fmt::format_to(numeral.data(), FMT_COMPILE("{}"), value)
                                      : fmt::format_to(numeral.data(), "{:.{}g}", value, digits);
  text.append(numeral.data(), end - numeral.data());
}

template void append_real(std::string&, float, int);
template void append_real(std::string&, double, int);

}  // namespace treadle::detail
