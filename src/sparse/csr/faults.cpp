#include "sparse/csr/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include <treadle/core/error.hpp>

#include "core/scalar.hpp"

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
std::string_view triangle_hint(const Pattern& a, const Portion& portion) {
  bool below = false;
  bool above = false;
  for (std::int64_t i = 0; i < a.rows && !(below && above); ++i) {
    for (const std::int32_t j : a.columns_of(i)) {
      below = below || portion.column_index(j) < portion.column_index(i);
      above = above || portion.column_index(j) > portion.column_index(i);
    }
  }
  below = portion.ranks().any(below);
  above = portion.ranks().any(above);
  if (below == above) return "";
  return below ? "; only the lower triangle is stored" : "; only the upper triangle is stored";
}

template <Scalar T>
std::string asymmetry_in_words(const Rows<T>& a, const Position& fault, const Portion& portion,
                               std::string_view hint) {
  const auto entry = [&](std::int64_t i, std::int64_t j) {
    return fmt::format("row {}, column {} holds {}", portion.column_index(i) + 1,
                       portion.column_index(j) + 1, text_of(value_at(a, i, j)));
  };
  const std::string mirror =
      fault.row == fault.column ? "which is not real" : "but " + entry(fault.column, fault.row);
  constexpr double kSlight = 1e-5;
  const T value = value_at(a, fault.row, fault.column);
  const bool slight =
      std::abs(value - conjugate(value_at(a, fault.column, fault.row))) < kSlight * std::abs(value);
  return fmt::format("{}, {} (counted from 1){}", entry(fault.row, fault.column), mirror,
                     slight ? "; if that is rounding, solve with (A + A') / 2" : hint);
}

}  // namespace

template <Scalar T>
void refuse_asymmetry(const Rows<T>& a, const std::optional<Position>& fault,
                      std::string_view needing, const Portion& portion) {
  const std::string_view hint = triangle_hint(a, portion);
  if (!fault) return;
  throw Error(fmt::format("the matrix is not {}, as {} needs: {}",
                          kIsComplex<T> ? "Hermitian" : "symmetric", needing,
                          asymmetry_in_words(a, *fault, portion, hint)));
}

template <Scalar T>
void check_entries(const Rows<T>& a, const Portion& portion) {
  const T* const last = a.values + a.nonzeros();
  const T* const bad = std::find_if_not(a.values, last, is_finite<T>);
  if (bad == last) return;
  const std::int64_t k = bad - a.values;
  const std::int64_t row = std::upper_bound(a.offsets, a.offsets + a.rows, k) - a.offsets - 1;
  throw Error(fmt::format("the matrix holds {} at row {}, column {} (counted from 1)",
                          name_of_non_finite(*bad), portion.row_index(row) + 1,
                          portion.column_index(a.columns[k]) + 1));
}

template <Scalar T>
void check_finite(std::string_view vector_name, std::span<const T> vector, std::int64_t first) {
  const auto bad = std::ranges::find_if(vector, [](T value) { return !is_finite(value); });
  if (bad == vector.end()) return;
  throw Error(fmt::format("{} holds {} at row {} (counted from 1)", vector_name,
                          name_of_non_finite(*bad), first + (bad - vector.begin()) + 1));
}

#define TREADLE_INSTANTIATE(T)                                                                     \
  template void refuse_asymmetry(const Rows<T>&, const std::optional<Position>&, std::string_view, \
                                 const Portion&);                                                  \
  template void check_entries(const Rows<T>&, const Portion&);                                     \
  template void check_finite(std::string_view, std::span<const T>, std::int64_t);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
