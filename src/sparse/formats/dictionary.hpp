#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>

#include <treadle/core/team.hpp>

#include "core/scalar.hpp"

namespace treadle::detail {

/// Up to 256 distinct bit patterns, each with a one-byte code.
template <std::floating_point T>
class Dictionary {
 public:
  static constexpr int kCapacity = 256;

  /// The dictionary of all `values`, unless there are too many different ones.
  static std::optional<Dictionary> of(std::span<const T> values, const Team& team);

  int size() const { return size_; }
  const T* table() const { return table_.data(); }

  /// `value` must be in the dictionary.
  std::uint8_t code_of(T value) const { return static_cast<std::uint8_t>(slots_[find(value)] - 1); }

 private:
  static constexpr int kSlotBits = 11;

  /// The slot that holds `value`, or the free one where it belongs.
  std::size_t find(T value) const {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    const std::uint64_t bits = bits_of(value);
    std::size_t slot = (bits ^ (bits >> 32)) * kGoldenRatio >> (64 - kSlotBits);
    while (slots_[slot] != 0 && !same_bits(table_[slots_[slot] - 1], value)) {
      slot = (slot + 1) % slots_.size();
    }
    return slot;
  }

  /// False if they do not all fit.
  bool add(std::span<const T> values);

  int size_ = 0;
  std::array<T, kCapacity> table_{};
  std::array<std::uint16_t, 1 << kSlotBits> slots_{};  // a code plus one, or 0 if free
};

}  // namespace treadle::detail
