// Values end where the file does or the next object starts, which gives their width. Two types have
// 8 bytes, and half of a file that was cut looks like narrower values; the values tell those apart.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <set>
#include <vector>

#include <treadle/core/error.hpp>

#include "core/named.hpp"
#include "io/bytes/byte_order.hpp"
#include "io/formats/petsc.hpp"

namespace treadle {

std::string_view name(PetscValues values) {
  return detail::name_among("type of PETSc values", values,
                            {"auto", "float32", "float64", "complex64", "complex128"});
}

namespace detail {
namespace {

constexpr std::string_view kHowToName = "name the type with --petsc-values, or petsc_values";
// Odds, in bits, that pairs of floats are what a file holds. Doubles reach b bits once in 2^b
// files.
constexpr double kLikely = 2;

std::int64_t width_of(PetscValues type) {
  constexpr std::array<std::int64_t, 5> kWidths{0, 4, 8, 8, 16};
  return kWidths.at(static_cast<std::size_t>(type));
}

enum class After : std::uint8_t { too_short, end, object, other };

After what_follows(Stream& in, std::int64_t bytes) {
  const std::string next = in.peek(bytes - 1, 1 + sizeof(std::int64_t));
  if (next.size() <= 1) return next.empty() ? After::too_short : After::end;
  return petsc_object_at(std::string_view(next).substr(1)) ? After::object : After::other;
}

using Halves = std::array<std::uint32_t, 2>;

/// From all over the next `bytes`.
std::vector<Halves> sample_of(Stream& in, std::int64_t bytes) {
  constexpr std::int64_t kRuns = 64;
  constexpr std::int64_t kLongestRun = 128;
  constexpr std::int64_t kWidth = sizeof(Halves);
  const std::int64_t count = bytes / kWidth;
  std::string sample;
  for (std::int64_t run = 0; run < kRuns; ++run) {
    const std::int64_t first = count * run / kRuns;
    const std::int64_t length = std::min(kLongestRun, count * (run + 1) / kRuns - first);
    sample += in.peek(kWidth * first, kWidth * length);
  }
  if (kIsLittleEndian) swap_byte_order(sample, sizeof(float));
  std::vector<Halves> halves(sample.size() / kWidth);
  std::ranges::copy(sample | std::views::take(kWidth * halves.size()),
                    reinterpret_cast<char*>(halves.data()));
  return halves;
}

/// Floats that stand side by side are mostly of like size, but the second half of a double has any
/// of the 256 exponents. Each weight is log2 of its case's share among floats over that by chance.
double odds_of_floats(Halves halves) {
  constexpr int kExponentOfOne = 127;
  const auto exponent = [](std::uint32_t bits) {
    return bits << 1 == 0 ? kExponentOfOne : static_cast<int>(bits >> 23 & 0xFF);
  };
  const int apart = std::abs(exponent(halves[0]) - exponent(halves[1]));
  if (apart <= 12) return std::log2(0.55 / (25.0 / 256));
  if (apart <= 56) return std::log2(0.44 / (88.0 / 256));
  return std::log2(0.01 / (143.0 / 256));
}

/// Round doubles have no second half, and those that are close or alike do not count as new draws.
double odds_of_floats(Stream& in, std::int64_t bytes) {
  constexpr int kNoiseBits = 19;
  std::set<std::uint32_t> firsts;
  std::set<std::uint32_t> seconds;
  double odds = 0;
  for (const Halves halves : sample_of(in, bytes)) {
    if (halves[1] << 1 == 0 || !firsts.insert(halves[0]).second) continue;
    if (seconds.insert(halves[1] >> kNoiseBits).second) odds += odds_of_floats(halves);
  }
  return odds;
}

void doubt_float32(Stream& in, std::int64_t count) {
  if (count < 2 || odds_of_floats(in, count * width_of(PetscValues::float32)) >= kLikely) return;
  in.fail(
      fmt::format("the file ends early: {} values declared, {} found; or else they are float32: {}",
                  count, count / 2, kHowToName));
}

void doubt_float64(Stream& in, std::int64_t count) {
  if (odds_of_floats(in, count * width_of(PetscValues::float64)) < kLikely) return;
  in.fail(fmt::format("its values look like complex64, but might be float64; {}", kHowToName));
}

PetscValues type_shown(Stream& in, std::int64_t count) {
  using enum PetscValues;
  for (const PetscValues type : {float32, float64, complex128}) {
    const After after = what_follows(in, count * width_of(type));
    if (after == After::other) continue;
    if (after == After::too_short) {
      if (type != complex128) return float64;  // reading it will say how much is missing
      break;
    }
    if (type == float32 && after == After::end) doubt_float32(in, count);
    if (type == float64) doubt_float64(in, count);
    return type;
  }
  in.fail(fmt::format(
      "its {} values do not end with the file or at another object, so it may be cut short; if it "
      "is not, {}",
      count, kHowToName));
}

}  // namespace

std::optional<PetscObject> petsc_object_at(std::string_view bytes) {
  constexpr std::int64_t kLeastClass = 1211211;
  constexpr std::int64_t kClasses = 32;
  for (const std::int64_t width : {4, 8}) {
    if (std::ssize(bytes) < width) break;
    std::uint64_t number = 0;
    for (const char byte : bytes.substr(0, width))
      number = number << 8 | static_cast<unsigned char>(byte);
    if (number - kLeastClass < kClasses)
      return PetscObject{static_cast<std::int64_t>(number), width};
  }
  return std::nullopt;
}

NpyHeader petsc_values_ahead(Stream& in, std::int64_t count, const Reading& reading) {
  using enum PetscValues;
  PetscValues type = reading.options.read.petsc_values;
  const std::string_view named = treadle::name(type);
  if (type == automatic) {
    type = count == 0 ? float64 : type_shown(in, count);
  } else if (count > 0 && what_follows(in, count * width_of(type)) == After::other) {
    reading.warn(
        in, fmt::format("as {}, its values do not end with the file or at another object", named));
  }
  return {.kind = type == complex64 || type == complex128 ? 'c' : 'f',
          .width = width_of(type),
          .swapped = kIsLittleEndian,
          .shape = {count},
          .elements = count};
}

}  // namespace detail
}  // namespace treadle
