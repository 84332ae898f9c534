// The pointers, numbers and structs of a C caller, checked. Each throws an Error that names the
// fault.
#pragma once

#include <fmt/core.h>
#include <treadle/treadle.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include <treadle/core/error.hpp>
#include <treadle/sparse/matrix.hpp>

namespace treadle::c {

inline void check_range(const char* member, std::int64_t value, std::int64_t most) {
  if (value >= 0 && value <= most) return;
  throw Error(fmt::format("{} must be from 0 to {}, but is {}", member, most, value));
}

/// A pointer may be null if it leads to no elements.
inline void check_present(const char* name, const void* pointer, std::int64_t count = 1) {
  if (!pointer && count > 0) throw Error(fmt::format("{} is null", name));
}

template <class T, class Void>
std::span<T> vector_at(const char* name, Void* values, std::int64_t length) {
  check_present(name, values, length);
  return {static_cast<T*>(values), static_cast<std::size_t>(length)};
}

template <class T>
std::optional<T> unless_zero(T value) {
  return value == 0 ? std::nullopt : std::optional(value);
}

inline const char* or_auto(const char* name) {
  return name ? name : "auto";
}

inline Operation operation_of(std::int64_t number) {
  static_assert(Operation{TREADLE_TRANSPOSE} == Operation::transpose &&
                Operation{TREADLE_ADJOINT} == Operation::adjoint);
  if (number < TREADLE_PLAIN || number > TREADLE_ADJOINT)
    throw Error(fmt::format("{} is not an operation", number));
  return static_cast<Operation>(number);
}

/// Options that start with their size, from a program that may know more or fewer members than this
/// library. Those that it lacks are zero, and those that the library lacks must be. So that no byte
/// is undefined, such a struct has no padding.
template <class Options>
Options sized(const Options* given) {
  constexpr std::int64_t kMostBytes = 4096;
  Options known{};
  if (!given) return known;
  const std::int64_t size = given->size;
  if (size < std::int64_t{sizeof size} || size > kMostBytes || size % sizeof size != 0) {
    throw Error(fmt::format("the size in the options must be that of their struct, {}, but is {}",
                            sizeof known, size));
  }
  const std::span bytes(reinterpret_cast<const char*>(given), size);
  const std::size_t shared = std::min(bytes.size(), sizeof known);
  if (std::ranges::any_of(bytes.subspan(shared), [](char byte) { return byte != 0; }))
    throw Error("the options set a member that only a later release of Treadle has");
  std::memcpy(&known, bytes.data(), shared);
  return known;
}

}  // namespace treadle::c
