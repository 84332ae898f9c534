#include "io/text/numerals.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <limits>

namespace treadle::detail {
namespace {

template <class R>
void append(std::string& text, R value, int digits) {
  constexpr std::size_t kLongest = 32;
  std::array<char, kLongest> numeral{};
  // Further digits would say nothing more about the value.
  digits = std::min(digits, std::numeric_limits<R>::max_digits10);
  const char* const end = digits == 0 ? fmt::format_to(numeral.data(), FMT_COMPILE("{}"), value)
                                      : fmt::format_to(numeral.data(), "{:.{}g}", value, digits);
  text.append(numeral.data(), end - numeral.data());
}

}  // namespace

void append_index(std::string& text, std::int64_t index) {
  const fmt::format_int numeral(index);
  text.append(numeral.data(), numeral.size());
}

void append_real(std::string& text, float value, int digits) {
  append(text, value, digits);
}

void append_real(std::string& text, double value, int digits) {
  append(text, value, digits);
}

}  // namespace treadle::detail
