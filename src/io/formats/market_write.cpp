#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "io/formats/market.hpp"
#include "io/text/numerals.hpp"
#include "io/triangle.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
std::string banner(std::string_view layout, StoredSymmetry symmetry) {
  return fmt::format("%%MatrixMarket matrix {} {} {}\n", layout, kIsComplex<T> ? "complex" : "real",
                     name_of(symmetry));
}

template <Scalar T>
void finish_line(std::string& text, T value, int digits) {
  append_real(text, std::real(value), digits);
  if constexpr (kIsComplex<T>) {
    text += ' ';
    append_real(text, value.imag(), digits);
  }
  text += '\n';
}

std::int64_t entries_in_lower_triangle(const Pattern& a, const Team& team) {
  return sum_over_rows(a, team, [&](std::int64_t row, std::int64_t end) {
    std::int64_t count = 0;
    for (; row < end; ++row) {
      const auto columns = a.columns_of(row);
      count += std::ranges::upper_bound(columns, row) - columns.begin();
    }
    return count;
  });
}

}  // namespace

template <Scalar T>
Contents as_market(const Rows<T>& a, int digits, const Team& team) {
  const StoredSymmetry symmetry = exact_symmetry(a, team);
  const bool whole = symmetry == StoredSymmetry::general;
  const std::int64_t entries = whole ? a.nonzeros() : entries_in_lower_triangle(a, team);
  const auto encode = [=](std::int64_t k, std::int64_t end) {
    std::string text;
    std::int64_t row = std::upper_bound(a.offsets, a.offsets + a.rows, k) - a.offsets - 1;
    for (; k < end; ++k) {
      while (a.offsets[row + 1] <= k) ++row;
      if (!whole && a.columns[k] > row) continue;
      append_index(text, row + 1);
      text += ' ';
      append_index(text, a.columns[k] + 1);
      text += ' ';
      finish_line(text, a.values[k], digits);
    }
    return text;
  };
  return {banner<T>("coordinate", symmetry) + fmt::format("{} {} {}\n", a.rows, a.cols, entries),
          a.nonzeros(), encode};
}

template <Scalar T>
Contents as_market(std::span<const T> values, std::int64_t count, int digits) {
  const auto encode = [=](std::int64_t i, std::int64_t end) {
    std::string text;
    for (; i < end; ++i) finish_line(text, values[i], digits);
    return text;
  };
  return {banner<T>("array", StoredSymmetry::general) +
              fmt::format("{} {}\n", std::ssize(values) / count, count),
          std::ssize(values), encode};
}

#define TREADLE_INSTANTIATE(T)                                   \
  template Contents as_market(const Rows<T>&, int, const Team&); \
  template Contents as_market(std::span<const T>, std::int64_t, int);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
