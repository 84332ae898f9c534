#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <treadle/core/team.hpp>
#include <treadle/io/load.hpp>

#include "core/scalar.hpp"
#include "io/bytes/stream.hpp"

namespace treadle::detail {

enum class Field : std::uint8_t { real, integer, complex, pattern };

std::string_view name_of(Field field);

enum class Wanted : std::uint8_t { real, complex, as_stored };

/// What every format's reader is told.
struct Reading {
  LoadOptions options;
  Wanted wanted;
  Team team;
  std::function<void()> report_progress;
  bool exact_integers = false;  ///< refuse those that a double would round
  bool keeps_shape = false;     ///< a single row is not one vector

  /// The same, for an array that is to stay as it is.
  Reading of_any_shape() const;

  void warn(const Stream& in, std::string_view message) const;

  /// Whether values that are stored as given are to be read as complex numbers.
  bool yields_complex(const Stream& in, bool stored_complex) const;
};

/// The cause for a refusal, if so many more bytes do not fit in the memory that is free.
std::optional<std::string> objection_to_memory(double bytes,
                                               std::string_view what = "the declared size");

/// The cause for refusing a value that is not finite. Row and column count from 0.
std::string not_finite(std::complex<double> value, std::int64_t row,
                       std::optional<std::int64_t> column = std::nullopt);
/// The same, where `owner` is such as "the right-hand side".
std::string not_finite(std::string_view owner, std::complex<double> value, std::int64_t row,
                       std::optional<std::int64_t> column);

}  // namespace treadle::detail
