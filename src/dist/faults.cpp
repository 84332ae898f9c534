#include "dist/faults.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include <treadle/core/error.hpp>

#include "core/numbering.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
std::string_view name_of_non_finite(T value) {
  return std::isnan(std::real(value)) || std::isnan(std::imag(value)) ? "NaN" : "infinity";
}

template <Scalar T>
std::string text_of(T value) {
  if constexpr (kIsComplex<T>) {
    return fmt::format("{}{:+}i", value.real(), value.imag());
  } else {
    return fmt::format("{}", value);
  }
}

/// A triangular matrix is usually a symmetric one that was saved by half.
std::string_view triangle_hint(const Pattern& a, const IndexMap& map) {
  bool below = false;
  bool above = false;
  for (std::int64_t i = 0; i < a.rows && !(below && above); ++i) {
    for (const std::int32_t j : a.columns_of(i)) {
      below = below || map.to_natural(j) < map.to_natural(i);
      above = above || map.to_natural(j) > map.to_natural(i);
    }
  }
  below = map.comm().any(below);
  above = map.comm().any(above);
  if (below == above) return "";
  return below ? "; only the lower triangle is stored" : "; only the upper triangle is stored";
}

template <Scalar T>
std::string asymmetry_in_words(const StackedRows<T>& a, const Position& fault, const IndexMap& map,
                               std::string_view hint) {
  const auto entry = [&](std::int64_t i, std::int64_t j) {
    return fmt::format("row {}, column {} holds {}", shown(map.to_natural(i)),
                       shown(map.to_natural(j)), text_of(value_at(a, i, j)));
  };
  const std::string mirror =
      fault.row == fault.column ? "which is not real" : "but " + entry(fault.column, fault.row);
  constexpr double kSlight = 1e-5;
  const T value = value_at(a, fault.row, fault.column);
  const bool slight =
      std::abs(value - conjugate(value_at(a, fault.column, fault.row))) < kSlight * std::abs(value);
  return fmt::format("{}, {} {}{}", entry(fault.row, fault.column), mirror, how_counted(),
                     slight ? "; if that is rounding, solve with (A + A') / 2" : hint);
}

}  // namespace

template <Scalar T>
void refuse_asymmetry(const StackedRows<T>& a, const IndexMap& map,
                      const std::optional<Position>& fault, std::string_view needing) {
  const std::string_view hint = triangle_hint(a.top, map);
  if (!fault) return;
  throw Error(fmt::format("the matrix is not {}, as {} needs: {}",
                          kIsComplex<T> ? "Hermitian" : "symmetric", needing,
                          asymmetry_in_words(a, *fault, map, hint)));
}

template <Scalar T>
void check_entries(const DistCsr<T>& matrix) {
  const Rows<T>& a = matrix.local;
  const T* const last = a.values + a.nonzeros();
  const T* const bad = std::find_if_not(a.values, last, is_finite<T>);
  if (bad == last) return;
  const std::int64_t k = bad - a.values;
  const std::int64_t row = std::upper_bound(a.offsets, a.offsets + a.rows, k) - a.offsets - 1;
  throw Error(fmt::format("the matrix holds {} at row {}, column {} {}", name_of_non_finite(*bad),
                          shown(matrix.row_map.to_natural(row)),
                          shown(matrix.column_map.to_natural(a.columns[k])), how_counted()));
}

template <Scalar T>
void check_finite(std::string_view vector_name, std::span<const T> vector, const IndexMap& map) {
  const auto bad = std::ranges::find_if(vector, [](T value) { return !is_finite(value); });
  if (bad == vector.end()) return;
  throw Error(fmt::format("{} holds {} at row {} {}", vector_name, name_of_non_finite(*bad),
                          shown(map.to_natural(bad - vector.begin())), how_counted()));
}

TREADLE_INSTANTIATE_FUNCTION(refuse_asymmetry);
TREADLE_INSTANTIATE_FUNCTION(check_entries);
TREADLE_INSTANTIATE_FUNCTION(check_finite);

}  // namespace treadle::detail
