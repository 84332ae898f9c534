#pragma once

#include <concepts>
#include <cstdint>
#include <ranges>
#include <span>
#include <type_traits>
#include <variant>

namespace treadle {

class Indices;

namespace detail {
using IndexSpan = std::variant<std::span<const std::int32_t>, std::span<const std::int64_t>>;
const IndexSpan& span_of(const Indices& indices);
}  // namespace detail

/// A borrowed array of 32- or 64-bit indices that count from 0. Unsigned ones are read as signed.
class Indices {
 public:
  Indices() = default;

  template <std::ranges::contiguous_range Range,
            std::integral Index = std::ranges::range_value_t<Range>>
    requires(sizeof(Index) == 4 || sizeof(Index) == 8)
  Indices(const Range& array) {
    using Signed = std::conditional_t<sizeof(Index) == 4, std::int32_t, std::int64_t>;
    span_ = std::span(reinterpret_cast<const Signed*>(std::ranges::data(array)),
                      std::ranges::size(array));
  }

 private:
  friend const detail::IndexSpan& detail::span_of(const Indices& indices);

  detail::IndexSpan span_;
};

inline const detail::IndexSpan& detail::span_of(const Indices& indices) {
  return indices.span_;
}

}  // namespace treadle
