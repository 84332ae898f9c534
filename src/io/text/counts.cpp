#include "io/text/counts.hpp"

#include <fmt/core.h>

#include <optional>

#include <treadle/core/error.hpp>

#include "io/text/words.hpp"

namespace treadle::detail {

std::int64_t parse_count(std::string_view word, const Count& count, const Lines& lines) {
  double value = 0;
  try {
    value = parse_whole(word);
  } catch (const Error& error) {
    lines.fail(fmt::format("in the size line, {}", error.what()));
  }
  if (value < 0) lines.fail(fmt::format("a matrix cannot have {} {}", printable(word), count.unit));
  if (value > static_cast<double>(count.limit)) {
    lines.fail(fmt::format("{} {} exceed the {} of {}", printable(word), count.unit,
                           count.limit_name, count.limit));
  }
  return static_cast<std::int64_t>(value);
}

void check_square(StoredSymmetry symmetry, std::int64_t rows, std::int64_t cols,
                  const Lines& lines) {
  if (symmetry == StoredSymmetry::general || rows == cols) return;
  lines.fail(fmt::format("a {} matrix must be square, not {} x {}", name_of(symmetry), rows, cols));
}

void check_file_holds(double items, std::string_view unit, int least_bytes_each,
                      const Lines& lines) {
  const std::optional<std::int64_t> bytes = lines.stream().size();
  if (!bytes || items * least_bytes_each <= static_cast<double>(*bytes)) return;
  lines.fail(fmt::format("the file ends early: {:.0f} {} declared, in only {} bytes", items, unit,
                         *bytes));
}

}  // namespace treadle::detail
