#include "io/reading.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/os/memory.hpp"

namespace treadle::detail {

std::string_view name_of(Field field) {
  constexpr std::array kNames{"real", "integer", "complex", "pattern"};
  return kNames.at(static_cast<std::size_t>(field));
}

Reading Reading::of_any_shape() const {
  Reading wider = *this;
  wider.options.length.reset();
  wider.options.several_columns = wider.keeps_shape = true;
  return wider;
}

void Reading::warn(const Stream& in, std::string_view message) const {
  if (options.read.warn) options.read.warn(fmt::format("{}: {}", in.name(), message));
}

bool Reading::yields_complex(const Stream& in, bool stored_complex) const {
  if (stored_complex && wanted == Wanted::real) {
    in.fail("its values are complex, and cannot be read into a real type");
  }
  return stored_complex || wanted == Wanted::complex;
}

std::optional<std::string> objection_to_memory(double bytes, std::string_view what) {
  constexpr double kGigabyte = 1e9;
  const double room = room_for(bytes);
  if (bytes <= room) return std::nullopt;
  return fmt::format("{} needs {:.3g} GB of memory, and {:.3g} GB are free", what,
                     bytes / kGigabyte, room / kGigabyte);
}

std::string not_finite(std::complex<double> value, std::int64_t row,
                       std::optional<std::int64_t> column) {
  return not_finite(column ? "the matrix" : "the vector", value, row, column);
}

std::string not_finite(std::string_view owner, std::complex<double> value, std::int64_t row,
                       std::optional<std::int64_t> column) {
  const bool is_nan = std::isnan(value.real()) || std::isnan(value.imag());
  return fmt::format("{} holds {} at row {}{}", owner, is_nan ? "NaN" : "infinity", row + 1,
                     column ? fmt::format(", column {}", *column + 1) : "");
}

}  // namespace treadle::detail
