// Where the segments of a scan start. The first element always starts one.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <treadle/cuda/detail/launch.cuh>
#include <treadle/scan/detail/arrays.hpp>

namespace treadle::detail::gpu {

/// A device reads the bytes of a long double as those of a double.
template <class T>
inline constexpr bool kIsDeviceScalar =
    std::is_scalar_v<T> && !std::is_same_v<std::remove_cv_t<T>, long double>;

/// The == of a class is seldom device code, so a key is what can be compared a scalar at a time.
template <class Key>
inline constexpr bool kIsDeviceKey = kIsDeviceScalar<Key>;
template <class Member, std::size_t kSize>
inline constexpr bool kIsDeviceKey<std::array<Member, kSize>> = kIsDeviceKey<Member>;
template <class First, class Second>
inline constexpr bool kIsDeviceKey<std::pair<First, Second>> =
    kIsDeviceKey<First> && kIsDeviceKey<Second>;
template <class... Members>
inline constexpr bool kIsDeviceKey<std::tuple<Members...>> = (kIsDeviceKey<Members> && ...);

/// Compares keys from member `kFirst` on. A device cannot call std::get, so the host notes where
/// each member lies.
template <class Key, std::size_t kFirst = 0>
struct SameKey {
  __device__ bool operator()(const Key& a, const Key& b) const {
    if constexpr (std::is_scalar_v<Key>) {
      return a == b;
    } else {
      return true;
    }
  }
};

template <class Key, std::size_t kFirst>
// NOLINTNEXTLINE(*-type-traits): tuple_size_v would be an error for a key that is no tuple
  requires(kFirst < std::tuple_size<Key>::value)
struct SameKey<Key, kFirst> {
  using Member = std::tuple_element_t<kFirst, Key>;

  SameKey() {
    const Key key{};
    offset = static_cast<int>(reinterpret_cast<const char*>(&std::get<kFirst>(key)) -
                              reinterpret_cast<const char*>(&key));
  }

  __device__ const Member& member_of(const Key& key) const {
    return *reinterpret_cast<const Member*>(reinterpret_cast<const char*>(&key) + offset);
  }

  __device__ bool operator()(const Key& a, const Key& b) const {
    return same_member(member_of(a), member_of(b)) && same_rest(a, b);
  }

  int offset;
  SameKey<Member> same_member;
  SameKey<Key, kFirst + 1> same_rest;
};

struct OneSegment {};

template <class Flag>
struct HeadsAtFlags {
  static_assert(kIsDeviceScalar<Flag>, "on a device, a flag is a number, but no long double");

  const Flag* flags;
  __device__ bool operator()(std::int64_t i) const { return flags[i] != Flag{}; }
};

template <class Key>
struct HeadsAtKeys {
  static_assert(kIsDeviceKey<Key>,
                "on a device, a key is a number other than long double, an enum, a pointer, or a "
                "std::array, pair or tuple of those; for others, mark the heads and scan by flag");

  const Key* keys;
  SameKey<Key> same_key{};
  __device__ bool operator()(std::int64_t i) const { return !same_key(keys[i], keys[i - 1]); }
};

template <class Mark, class T>
const Mark* checked_marks(const char* name, std::span<Mark> marks, std::span<T> out) {
  check_length(name, marks.size(), out.size());
  check_apart(name, marks, out);
  check_reachable(name, marks);
  return marks.data();
}

template <class Flag, class T>
HeadsAtFlags<std::remove_const_t<Flag>> heads_at_flags(std::span<Flag> flags, std::span<T> out) {
  return {checked_marks("the array of flags", flags, out)};
}

template <class Key, class T>
HeadsAtKeys<std::remove_const_t<Key>> heads_at_keys(std::span<Key> keys, std::span<T> out) {
  return {checked_marks("the array of keys", keys, out)};
}

/// A bit for each of this thread's `kItems` consecutive elements, in the tile from `first` on.
template <int kItems>
__device__ unsigned own_heads(OneSegment /*heads*/, std::int64_t first, std::int64_t /*size*/) {
  return first == 0 && thread_in_block() == 0 ? 1 : 0;
}

/// The lanes read neighbouring marks, and votes bring each bit to the lane that has its element.
template <int kItems, class Heads>
__device__ unsigned own_heads(const Heads& is_head, std::int64_t first, std::int64_t size) {
  const int lane = lane_in_warp();
  const std::int64_t of_lane = first + (thread_in_block() - lane) * kItems + lane;
  unsigned read = 0;
#pragma unroll
  for (int k = 0; k < kItems; ++k) {
    const std::int64_t i = of_lane + k * kWarp;
    read |= (i == 0 || (i < size && is_head(i)) ? 1U : 0U) << k;
  }
  unsigned own = 0;
#pragma unroll
  for (int k = 0; k < kItems; ++k) {
    const unsigned votes = __ballot_sync(kWholeWarp, (read >> k & 1) != 0);
    if (k == lane * kItems / kWarp) own = votes >> (lane * kItems % kWarp);
  }
  return own & (kWholeWarp >> (kWarp - kItems));
}

}  // namespace treadle::detail::gpu
