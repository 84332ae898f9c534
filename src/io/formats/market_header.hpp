#pragma once

#include <cstdint>

#include "io/reading.hpp"
#include "io/text/entries.hpp"
#include "io/text/lines.hpp"
#include "io/triangle.hpp"

namespace treadle::detail {

/// What the banner and the size line of a Matrix Market file declare.
struct MarketHeader {
  bool is_vector = false;  ///< the `vector` object: one column, and no column indices
  bool is_array = false;   ///< every value, column by column, without indices
  Field field = Field::real;
  StoredSymmetry symmetry = StoredSymmetry::general;
  bool names_symmetry = true;
  int index_base = 1;  ///< not declared, but an option
  std::int64_t rows = 0;
  std::int64_t cols = 1;
  std::int64_t entries = 0;  ///< lines of data

  /// Where an array's values for this column start.
  std::int64_t first_row(std::int64_t column) const {
    if (symmetry == StoredSymmetry::general) return 0;
    return symmetry == StoredSymmetry::skew ? column + 1 : column;
  }
};

/// Consumes the lines up to the size line, and refuses sizes that the file cannot hold.
MarketHeader read_market_header(Lines& lines, const Reading& reading);

/// What the lines after the size line should hold.
Expected expected_entries(const MarketHeader& header);

/// Refuses a file that has ended after too few entries.
void check_entry_count(const Lines& lines, const MarketHeader& header, std::int64_t found);

}  // namespace treadle::detail
