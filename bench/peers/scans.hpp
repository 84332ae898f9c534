// Other people's scans and sorts, and the loops that anyone would write.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/timing.hpp"

namespace bench {

template <class T>
struct Pass {
  std::string name;
  /// Makes so many calls, and returns their seconds.
  std::function<double(std::span<const T> in, std::span<T> out, std::int64_t calls)> time;
};

/// Builds `work(in, out)` into the timing loop, as a user's own code would have it. The compiler
/// may assume nothing of the arrays from one call to the next.
template <class T, class Work>
Pass<T> pass(std::string name, Work work) {
  return {std::move(name), [work](std::span<const T> in, std::span<T> out, std::int64_t calls) {
            const auto call = [&] {
              const T* from = in.data();
              T* to = out.data();
              std::size_t from_size = in.size();
              std::size_t to_size = out.size();
              asm volatile("" : "+r"(from), "+r"(to), "+r"(from_size), "+r"(to_size) : : "memory");
              work(std::span(from, from_size), std::span(to, to_size));
            };
            return seconds_of(call, calls);
          }};
}

/// "loop", "std", "par_unseq", "TBB" and "GNU", as far as they are installed.
template <class T>
std::vector<Pass<T>> peer_scans(int threads);

/// "copy": threaded, by memcpy and by a loop.
template <class T>
std::vector<Pass<T>> copies(int threads);

/// "loop": with a branch on each head, and without.
template <class T>
std::vector<Pass<T>> segmented_loops(const std::uint8_t* heads);

struct Pair {
  std::uint32_t key;
  std::uint32_t value;
};

/// std::stable_sort with std::execution::par. Returns false, having sorted on one thread, where the
/// standard library has no threads.
bool stable_sort_by_key(std::span<Pair> pairs, int threads);

}  // namespace bench
