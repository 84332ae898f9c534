#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/columns/column_file.hpp"
#include "io/columns/gaps.hpp"

namespace treadle::detail {

/// A column of keys, read only to see where they change. A key is a line of text without its outer
/// blanks, an element of a .npy array of numbers or strings, or a value in a Matrix Market file.
class KeyReader {
 public:
  KeyReader(const std::filesystem::path& path, const ReadOptions& options);

  /// Sets each of `heads` to whether the next key differs from the one before it.
  void mark_changes(std::span<std::uint8_t> heads);

  /// Refuses keys that are left over, or that may not line up with the values.
  void finish(const Gaps& among_values);

 private:
  ColumnFile file_;
  std::function<std::optional<std::string_view>()> next_;
  Gaps gaps_;
  std::string last_;
  std::int64_t count_ = 0;
};

}  // namespace treadle::detail
