#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <vector>

#include <treadle/scan/detail/arrays.hpp>
#include <treadle/scan/detail/offsets.hpp>
#include <treadle/scan/options.hpp>

namespace treadle {

/// Copies the elements whose flag is not zero to the start of `out`, in order, and returns how many
/// there are. The rest of `out` is untouched. It may be the input itself, at the speed of one
/// thread.
template <detail::Array Flags, detail::Array In, detail::Array Out>
std::int64_t compact(const Flags& keep, const In& in, Out&& out, ThreadOptions options = {}) {
  using namespace detail;
  using To = ValueOf<Out>;
  const auto flags = reading(keep);
  const auto from = reading(in);
  const auto to = writing(out);
  check_length("the array of flags", flags.size(), from.size());
  check_apart("the array of flags", flags, to);
  const bool in_place =
      std::same_as<ValueOf<In>, To> && static_cast<const void*>(from.data()) == to.data();
  if (!in_place) check_apart("the input", from, to);

  const std::int64_t size = std::ssize(from);
  const Team team = Team(options.threads).sized_for(size);
  std::vector<std::int64_t> starts(scan_blocks(size) + 1);
  team.for_ranges(size, kScanBlock, [&](std::int64_t i, std::int64_t end) {
    std::int32_t count = 0;
    for (std::int64_t k = i; k < end; ++k) count += flags[k] ? 1 : 0;
    starts[i / kScanBlock] = count;
  });
  const std::int64_t kept = counts_to_offsets(starts, team);
  if (std::ssize(to) < kept) refuse_length("the output", to.size(), kept);

  (in_place ? Team(1) : team).for_each(scan_blocks(size), [&, flags, from, to](std::int64_t b) {
    const std::int64_t end = starts[b + 1];
    for (std::int64_t i = b * kScanBlock, k = starts[b]; k < end; ++i) {
      // Copying every element is cheaper than guessing wrong which to copy.
      constexpr bool kCheap = std::same_as<ValueOf<In>, To> && std::is_trivially_copyable_v<To>;
      if (kCheap || flags[i]) to[k] = static_cast<To>(from[i]);
      k += flags[i] ? 1 : 0;
    }
  });
  return kept;
}

}  // namespace treadle
