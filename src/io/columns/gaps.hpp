#pragma once

#include <cstdint>

namespace treadle::detail {

/// A digest of the places in a column at which lines were skipped.
class Gaps {
 public:
  /// Call for each item in turn.
  void note(std::int64_t line) {
    constexpr std::uint64_t kOddFactor = 0x9e3779b97f4a7c15;
    if (items_ > 0 && line != last_line_ + 1) digest_ = (digest_ + items_) * kOddFactor;
    last_line_ = line;
    ++items_;
  }

  /// Whether both columns have gaps, but not the same ones. They may then be missing cells.
  bool clash_with(const Gaps& other) const {
    return digest_ != 0 && other.digest_ != 0 && digest_ != other.digest_;
  }

 private:
  std::uint64_t digest_ = 0;
  std::uint64_t items_ = 0;
  std::int64_t last_line_ = 0;
};

}  // namespace treadle::detail
