#include <fmt/core.h>

#include <string>
#include <utility>

#include "io/formats/coordinates.hpp"
#include "io/text/entry_lines.hpp"

namespace treadle::detail {

template <Scalar T>
Contents as_coordinates(const Rows<T>& a, int digits) {
  const LineStyle style{.separator = ',', .digits = digits};
  // A last line that holds a zero only gives the size, so a stored zero there is written twice.
  const std::int64_t last = a.nonzeros() - 1;
  const bool ends_in_corner =
      a.length(a.rows - 1) > 0 && a.columns[last] == a.cols - 1 && a.values[last] != T{};
  const auto size_line = [=](std::int64_t, std::int64_t) {
    std::string text;
    append_entry(text, a.rows - 1, a.cols - 1, T{}, style);
    return text;
  };
  return joined(
      fmt::format("{},{},{}\n", kOwnRowName, kOwnColumnName, kIsComplex<T> ? "real,imag" : "value"),
      {{"", a.nonzeros(), entry_lines(a, style)}, {"", ends_in_corner ? 0 : 1, size_line}});
}

TREADLE_INSTANTIATE_FUNCTION(as_coordinates);

}  // namespace treadle::detail
