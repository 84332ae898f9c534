// The sizes that a text file declares. Errors blame the last line consumed.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/text/lines.hpp"
#include "io/triangle.hpp"

namespace treadle::detail {

struct Count {
  std::string_view unit;
  std::int64_t limit;
  std::string_view limit_name;
};
inline constexpr Count kRowCount{"rows", kMaxDimension, "32-bit index limit"};
inline constexpr Count kColumnCount{"columns", kMaxDimension, "32-bit index limit"};
inline constexpr Count kEntryCount{"entries", std::int64_t{1} << 53, "limit"};

std::int64_t parse_count(std::string_view word, const Count& count, const Lines& lines);

/// Refuses a symmetry that the shape cannot have.
void check_square(StoredSymmetry symmetry, std::int64_t rows, std::int64_t cols,
                  const Lines& lines);

/// Refuses more items than the file has room for, where its length is known.
void check_file_holds(double items, std::string_view unit, int least_bytes_each,
                      const Lines& lines);

}  // namespace treadle::detail
