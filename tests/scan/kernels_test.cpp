// Each vector kernel against a plain loop, on each instruction set.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include <treadle/scan/scan.hpp>

#include "scan/serial.hpp"
#include "support/instruction_sets.hpp"
#include "support/threads.hpp"

namespace treadle::test {
namespace {

using detail::ScanKind;

template <class T>
bool same_bytes(const std::vector<T>& expected, const T* found) {
  return expected.empty() || std::memcmp(expected.data(), found, expected.size() * sizeof(T)) == 0;
}

/// The names of the kernels that go wrong on `in`, which is at most a block.
template <class T, class Op>
std::string faults_on(const std::vector<T>& in, std::int64_t misalignment) {
  const auto& kernels = detail::kernels<T, Op>();
  const std::int64_t size = std::ssize(in);
  const T init = 3;
  const std::vector<T> exclusive = serial_scan(in, Op{}, init);
  std::vector<T> inclusive(exclusive.begin() + 1, exclusive.end());
  inclusive.push_back(Op{}(exclusive.back(), in.back()));

  std::string faults;
  std::vector<T> room(misalignment + size);
  T* const out = room.data() + misalignment;
  kernels.inclusive(in.data(), out, size, {init});
  if (!same_bytes(inclusive, out)) faults += " inclusive";
  std::ranges::copy(in, out);
  kernels.exclusive(out, out, size, {init});
  if (!same_bytes(exclusive, out)) faults += " exclusive";
  const auto total = static_cast<T>(kernels.total(in.data(), size));
  if (!same_bytes({Op{}(init, total)}, &inclusive.back())) faults += " total";

  std::vector prefixes(1 + kBlock, detail::CarryOf<T, Op>{}.value);
  kernels.hand_over({.prefixes = prefixes.data(), .in = in.data(), .in_size = size});
  for (const bool bypass_cache : {false, true}) {
    for (const ScanKind kind : {ScanKind::inclusive, ScanKind::exclusive}) {
      const auto next = static_cast<T>(kernels.hand_over(
          {prefixes.data(), kind, bypass_cache, out, size, {init}, in.data(), size}));
      if (!same_bytes(kind == ScanKind::inclusive ? inclusive : exclusive, out))
        faults += " written";
      if (!same_bytes({total}, &next)) faults += " read";
    }
  }
  return faults;
}

template <class T, class Op>
std::string faults_of(const detail::Kernels<T, Op>&) {
  std::string faults;
  std::int64_t misalignment = 0;
  for (const std::int64_t size : kSizes) {
    if (size == 0 || size > kBlock) continue;
    std::vector<T> in = random_values<T>(size);
    faults += faults_on<T, Op>(in, ++misalignment);
    if constexpr (!std::same_as<Op, Sum> && !std::same_as<Op, Xor>) {
      // In order, every element is a new extreme.
      std::same_as<Op, Max> ? std::sort(in.begin(), in.end()) : std::sort(in.rbegin(), in.rend());
      if constexpr (std::floating_point<T>) in[size * 2 / 3] = NAN;
      faults += faults_on<T, Op>(in, misalignment);
    }
  }
  return faults.empty() ? "" : typeid(detail::Kernels<T, Op>).name() + faults;
}

template <class... Each>
std::string faults_of_all(const detail::KernelTable<Each...>&) {
  return (faults_of(Each{}) + ...);
}

TEST(Kernels, MatchAPlainLoop) {
  on_each_instruction_set([] { EXPECT_EQ(faults_of_all(detail::AllKernels{}), ""); });
}

/// Zeros, and values of very different sizes: those that make a sum in another order step down.
template <class T>
std::vector<T> hard_weights(std::int64_t size) {
  std::mt19937_64 random(size);
  std::vector<T> weights(size);
  for (T& weight : weights) {
    const auto exponent = -static_cast<int>(random() % 4 * 18);
    weight =
        random() % 3 == 0 ? 0 : std::ldexp(std::uniform_real_distribution<T>()(random), exponent);
  }
  return weights;
}

template <class From, class T>
void check_rounded_sums() {
  const std::vector<From> in = hard_weights<From>(kThreadedSize);
  std::vector<T> out(in.size());
  treadle::inclusive_scan(in, out, Sum{}, {.threads = 1});

  // The error bound of docs/scans.md, against a compensated sum.
  const double bound = std::numeric_limits<T>::epsilon() / 2 * (sizeof(T) == 4 ? 1.001 : 140);
  detail::CompensatedCarry<long double> exact;
  std::int64_t faults = 0;
  for (std::size_t i = 0; i < in.size(); ++i) {
    exact.absorb(in[i]);
    const bool steady = i == 0 || (in[i] == 0 ? out[i] == out[i - 1] : out[i] >= out[i - 1]);
    faults += steady && std::abs(out[i] - exact.value) <= bound * exact.value ? 0 : 1;
  }
  EXPECT_EQ(faults, 0);
  EXPECT_EQ(treadle::reduce(in, T{}), out.back());

  std::vector<T> other(in.size() + 1);
  for (const int threads : {3, 7}) {
    on_threads(threads, [&] { treadle::inclusive_scan(in, std::span(other).subspan(1)); });
    EXPECT_TRUE(same_bytes(out, &other[1])) << threads;
  }
  treadle::exclusive_scan(in, std::span(other).first(in.size()), 0);
  other.back() = out.back();
  EXPECT_TRUE(same_bytes(out, &other[1]));
}

TEST(RoundedSums, NeverStepDownKeepTheirBoundAndHaveTheSameBits) {
  on_each_instruction_set([] {
    check_rounded_sums<float, float>();
    check_rounded_sums<double, double>();
  });
  check_rounded_sums<float, double>();
}

template <class T>
void check_cancelling_end(std::int64_t size) {
  std::vector<T> in(size);
  std::ranges::copy(std::array<T, 4>{0x1p70, -0x1p70, 1, 1}, in.end() - 4);
  std::vector<T> alone(size);
  std::vector<T> relayed(size);
  treadle::inclusive_scan(in, alone, {.threads = 1});
  const auto scanner =
      detail::scanner_for<ScanKind::inclusive>(detail::reading(in), relayed.data(), Sum{});
  detail::single_pass(scanner, size, {}, detail::Team(2));
  EXPECT_TRUE(same_bytes(alone, relayed.data())) << size;
  EXPECT_EQ(treadle::reduce(in), alone.back()) << size;
}

TEST(RoundedSums, GroupARaggedEndAlikeOnEveryPath) {
  on_each_instruction_set([] {
    for (std::int64_t rest = 1; rest < 20; ++rest) {
      check_cancelling_end<float>(detail::kScanBlock + detail::kRun + rest);
      check_cancelling_end<double>(detail::kScanBlock + detail::kRun + rest);
    }
  });
}

TEST(RoundedSums, DoNotDrift) {
  on_each_instruction_set([] {
    std::vector<float> tenths(1'000'000, 0.1f);
    treadle::inclusive_scan(tenths, tenths, std::plus<>());
    EXPECT_EQ(tenths.back(), 100'000.0f);
    EXPECT_NEAR(treadle::reduce(std::vector<double>(1'000'000, 0.1)), 100'000, 1e-9);
  });
  const std::vector<std::complex<float>> tenths(1'000'000, {0.1f, -0.1f});
  EXPECT_EQ(treadle::reduce(tenths, 0), std::complex(100'000.0f, -100'000.0f));
}

TEST(RoundedSums, StayInfiniteOnceTheyAre) {
  on_each_instruction_set([] {
    std::vector<double> values(kThreadedSize, 1);
    values[5] = INFINITY;
    values[kThreadedSize - 3] = -INFINITY;
    treadle::inclusive_scan(values, values);
    EXPECT_EQ(values[4], 5);
    EXPECT_EQ(std::ranges::count(values, INFINITY), kThreadedSize - 8);
    EXPECT_TRUE(std::isnan(values.back()));
  });
}

}  // namespace
}  // namespace treadle::test
