#include "peers/scans.hpp"

#include <omp.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#ifdef BENCH_WITH_TBB
#include <tbb/global_control.h>
#include <tbb/parallel_scan.h>

#include <execution>
#endif
#if __has_include(<parallel/numeric>) && !defined(__clang__)
#define BENCH_WITH_GNU_PARALLEL
#include <parallel/numeric>
#endif

namespace bench {
namespace {

#ifdef BENCH_WITH_TBB
void limit_tbb(int threads) {
  static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
}

template <class T>
void tbb_scan(std::span<const T> in, std::span<T> out) {
  constexpr std::size_t kGrain = 1 << 14;
  using Range = tbb::blocked_range<std::size_t>;
  const auto body = [=](const Range& range, T sum, bool is_final) {
    if (is_final) {
      for (auto i = range.begin(), end = range.end(); i < end; ++i) out[i] = sum += in[i];
      return sum;
    }
    return std::reduce(std::execution::unseq, &in[range.begin()], in.data() + range.end(), sum);
  };
  tbb::parallel_scan(Range(0, in.size(), kGrain), T{}, body, std::plus<>());
}
#endif

template <class T, class Copy>
Pass<T> threaded_copy(int threads, Copy copy) {
  return pass<T>("copy", [=](auto in, auto out) {
#pragma omp parallel for num_threads(threads)
    for (int part = 0; part < threads; ++part) {
      const std::size_t begin = in.size() * part / threads;
      copy(&in[begin], &out[begin], in.size() * (part + 1) / threads - begin);
    }
  });
}

}  // namespace

template <class T>
std::vector<Pass<T>> peer_scans([[maybe_unused]] int threads) {
  std::vector passes{pass<T>("loop",
                             [](auto in, auto out) {
                               T sum = 0;
                               for (std::size_t i = 0; i < in.size(); ++i) out[i] = sum += in[i];
                             }),
                     pass<T>("std", [](auto in, auto out) {
                       std::inclusive_scan(in.begin(), in.end(), out.begin());
                     })};
#ifdef BENCH_WITH_TBB
  limit_tbb(threads);
  passes.push_back(pass<T>("par_unseq", [](auto in, auto out) {
    std::inclusive_scan(std::execution::par_unseq, in.begin(), in.end(), out.begin());
  }));
  passes.push_back(pass<T>("TBB", [](auto in, auto out) { tbb_scan(in, out); }));
#endif
#ifdef BENCH_WITH_GNU_PARALLEL
  omp_set_num_threads(threads);
  passes.push_back(pass<T>("GNU", [](auto in, auto out) {
    __gnu_parallel::partial_sum(in.data(), in.data() + in.size(), out.data());
  }));
#endif
  return passes;
}

template <class T>
std::vector<Pass<T>> copies(int threads) {
  const auto by_memcpy = [](const T* in, T* out, std::size_t n) {
    std::memcpy(out, in, n * sizeof(T));
  };
  const auto by_loop = [](const T* in, T* out, std::size_t n) {
    for (std::size_t i = 0; i < n; ++i) out[i] = in[i];
  };
  return {threaded_copy<T>(threads, by_memcpy), threaded_copy<T>(threads, by_loop)};
}

template <class T>
std::vector<Pass<T>> segmented_loops(const std::uint8_t* heads) {
  const auto with_branch = [=](auto in, auto out) {
    T sum = 0;
    for (std::size_t i = 0; i < in.size(); ++i) {
      if (heads[i] != 0) [[unlikely]]
        sum = 0;
      out[i] = sum += in[i];
    }
  };
  const auto without = [=](auto in, auto out) {
    T sum = 0;
    for (std::size_t i = 0; i < in.size(); ++i) out[i] = sum = in[i] + (heads[i] != 0 ? 0 : sum);
  };
  return {pass<T>("loop", with_branch), pass<T>("loop", without)};
}

bool stable_sort_by_key(std::span<Pair> pairs, [[maybe_unused]] int threads) {
  const auto by_key = [](const Pair& a, const Pair& b) { return a.key < b.key; };
#ifdef BENCH_WITH_TBB
  limit_tbb(threads);
  std::stable_sort(std::execution::par, pairs.begin(), pairs.end(), by_key);
  return true;
#else
  std::ranges::stable_sort(pairs, by_key);
  return false;
#endif
}

#define BENCH_INSTANTIATE(T)                     \
  template std::vector<Pass<T>> peer_scans(int); \
  template std::vector<Pass<T>> copies(int);     \
  template std::vector<Pass<T>> segmented_loops(const std::uint8_t*);
BENCH_INSTANTIATE(std::uint32_t)
BENCH_INSTANTIATE(std::uint64_t)
BENCH_INSTANTIATE(float)
BENCH_INSTANTIATE(double)

}  // namespace bench
