// Stable sorts that compare nothing: an item's place comes from the scan of a histogram.
#pragma once

#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include <treadle/scan/detail/arrays.hpp>
#include <treadle/scan/detail/counting_sort.hpp>
#include <treadle/scan/detail/radix_sort.hpp>
#include <treadle/scan/options.hpp>

namespace treadle {

/// Copies `in` to `out` in the order of its keys, which are integers from 0 up to `key_count`.
/// Returns the offsets: the elements with key k are out[offsets[k]] up to out[offsets[k + 1]].
template <detail::Array Keys, detail::Array In, detail::Array Out>
  requires std::integral<detail::ValueOf<Keys>>
std::vector<std::int64_t> counting_sort(const Keys& keys, std::int64_t key_count, const In& in,
                                        Out&& out, ThreadOptions options = {}) {
  using namespace detail;
  const auto key_of = reading(keys);
  const auto from = reading(in);
  const auto to = writing(out);
  check_length("the array of keys", key_of.size(), from.size());
  check_length("the output", to.size(), from.size());
  check_apart("the array of keys", key_of, to);
  check_apart("the input", from, to);
  check_index("key_count", key_count, INT32_MAX);
  const Team team(options.threads);
  const std::int64_t size = std::ssize(from);
  team.sized_for(size).for_ranges(size, kScanBlock, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      if (std::cmp_less(+key_of[i], 0) || std::cmp_greater_equal(+key_of[i], key_count)) {
        refuse_key(i, key_count);
      }
    }
  });

  const auto move_items = [=](std::int64_t i, std::int64_t end, const auto place) {
    for (; i < end; ++i) to[place(i)] = static_cast<ValueOf<Out>>(from[i]);
  };
  const auto offsets = detail::counting_sort(key_of, key_count, team, move_items);
  return {offsets.begin(), offsets.end()};
}

/// Sorts integers, floats or doubles in place. 0 and -0 count as equal, and NaNs come last. It
/// takes memory for a second array.
template <detail::Array Keys>
  requires detail::RadixKey<detail::ValueOf<Keys>>
void radix_sort(Keys&& keys, ThreadOptions options = {}) {
  using namespace detail;
  radix_sort_items<ValueOf<Keys>, NoValue>({std::ranges::data(keys), nullptr},
                                           std::ranges::ssize(keys), Team(options.threads));
}

/// The same, and each value moves with its key.
template <detail::Array Keys, detail::Array Values>
  requires detail::RadixKey<detail::ValueOf<Keys>>
void radix_sort(Keys&& keys, Values&& values, ThreadOptions options = {}) {
  using namespace detail;
  using Value = ValueOf<Values>;
  const auto own = writing(values);
  check_length("the array of values", own.size(), std::ranges::size(keys));
  check_apart("the array of keys", reading(keys), own);
  if constexpr (std::is_trivially_copyable_v<Value> && sizeof(Value) <= 2 * sizeof(std::int64_t)) {
    radix_sort_items<ValueOf<Keys>, Value>({std::ranges::data(keys), own.data()}, std::ssize(own),
                                           Team(options.threads));
  } else {
    // Values that are dear to move wait until their places are known.
    std::vector<std::int64_t> order(own.size());
    std::iota(order.begin(), order.end(), 0);
    std::vector<Value> sorted;
    sorted.reserve(own.size());
    radix_sort(keys, order, options);
    for (const std::int64_t i : order) sorted.push_back(std::move(own[i]));
    std::ranges::move(sorted, own.begin());
  }
}

}  // namespace treadle
