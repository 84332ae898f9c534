// The arrays that callers hand to a scan, and their checks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>

#include <treadle/core/overlap.hpp>

namespace treadle::detail {

template <class R>
concept Array = std::ranges::contiguous_range<R> && std::ranges::sized_range<R>;

template <Array R>
using ValueOf = std::ranges::range_value_t<R>;

template <Array R>
std::span<const ValueOf<R>> reading(const R& array) {
  return {std::ranges::data(array), static_cast<std::size_t>(std::ranges::size(array))};
}

template <Array R>
std::span<ValueOf<R>> writing(R& array) {
  return {std::ranges::data(array), static_cast<std::size_t>(std::ranges::size(array))};
}

[[noreturn]] void refuse_length(const char* name, std::size_t length, std::size_t needed);
[[noreturn]] void refuse_overlap(const char* name);
[[noreturn]] void refuse_index(const char* name, std::int64_t index, std::int64_t last);
[[noreturn]] void refuse_key(std::int64_t index, std::int64_t key_count);
void check_grid(std::int64_t rows, std::int64_t cols, std::size_t cells);

inline void check_index(const char* name, std::int64_t index, std::int64_t last) {
  if (index < 0 || index > last) [[unlikely]]
    refuse_index(name, index, last);
}

inline void check_length(const char* name, std::size_t length, std::size_t needed) {
  if (length != needed) [[unlikely]]
    refuse_length(name, length, needed);
}

template <class A, class B>
void check_apart(const char* name, std::span<A> in, std::span<B> out) {
  if (overlap(in, out)) [[unlikely]]
    refuse_overlap(name);
}

/// The output is as long as the input, and either is the input or lies apart from it.
template <class From, class To>
void check_output(std::span<const From> in, std::span<To> out) {
  check_length("the output", out.size(), in.size());
  if (sizeof(From) == sizeof(To) && static_cast<const void*>(in.data()) == out.data()) return;
  check_apart("the input", in, out);
}

}  // namespace treadle::detail
