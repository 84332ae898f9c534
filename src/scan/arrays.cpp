#include <treadle/scan/detail/arrays.hpp>

#include <fmt/core.h>

#include <treadle/core/error.hpp>

namespace treadle::detail {

void refuse_length(const char* name, std::size_t length, std::size_t needed) {
  throw Error(fmt::format("{} has {} elements, but {} are needed", name, length, needed));
}

void refuse_overlap(const char* name) {
  throw Error(fmt::format("{} overlaps the output", name));
}

void refuse_index(const char* name, std::int64_t index, std::int64_t last) {
  throw Error(index < 0 ? fmt::format("{} is {}, but cannot be negative", name, index)
                        : fmt::format("{} is {}, but can be at most {}", name, index, last));
}

void refuse_key(std::int64_t index, std::int64_t key_count) {
  throw Error(
      fmt::format("keys[{}] is negative, or not below key_count, which is {}", index, key_count));
}

void check_grid(std::int64_t rows, std::int64_t cols, std::size_t cells) {
  std::size_t needed = 0;
  if (rows < 0 || cols < 0 || __builtin_mul_overflow(rows, cols, &needed) || needed != cells) {
    throw Error(fmt::format("{} values do not fill a grid of {} x {}", cells, rows, cols));
  }
}

}  // namespace treadle::detail
