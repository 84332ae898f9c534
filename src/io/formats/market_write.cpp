#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "io/formats/market.hpp"
#include "io/text/entry_lines.hpp"
#include "io/triangle.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
std::string banner(std::string_view layout, StoredSymmetry symmetry) {
  return fmt::format("%%MatrixMarket matrix {} {} {}\n", layout, kIsComplex<T> ? "complex" : "real",
                     name_of(symmetry));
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
  return {banner<T>("coordinate", symmetry) + fmt::format("{} {} {}\n", a.rows, a.cols, entries),
          a.nonzeros(), entry_lines(a, {.separator = ' ', .digits = digits, .lower_only = !whole})};
}

template <Scalar T>
Contents as_market(std::span<const T> values, std::int64_t count, int digits) {
  const auto encode = [=](std::int64_t i, std::int64_t end) {
    std::string text;
    for (; i < end; ++i) finish_line(text, values[i], {.separator = ' ', .digits = digits});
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
