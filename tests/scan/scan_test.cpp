#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <numeric>
#include <string>
#include <thread>

#include <treadle/core/buffer.hpp>
#include <treadle/core/error.hpp>
#include <treadle/scan/scan.hpp>

#include "scan/serial.hpp"
#include "support/threads.hpp"

namespace treadle::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsNan;

constexpr std::array kAlgorithms{ScanAlgorithm::single_pass, ScanAlgorithm::two_level,
                                 ScanAlgorithm::hillis_steele, ScanAlgorithm::work_efficient};

template <class T, class Op>
void check_entry_points(const std::vector<T>& in, const T& init, const Op& op,
                        ScanOptions options) {
  SCOPED_TRACE(std::to_string(in.size()) + " by " +
               std::to_string(static_cast<int>(options.algorithm)));
  const auto inclusive = serial_scan(in, op);
  const auto exclusive = serial_scan(in, op, init);
  std::vector<T> out(in.size(), init);
  treadle::inclusive_scan(in, out, op, options);
  EXPECT_TRUE(out == inclusive);
  treadle::exclusive_scan(in, out, init, op, options);
  EXPECT_TRUE(out == exclusive);
  treadle::inclusive_scan(out = in, out, op, options);
  EXPECT_TRUE(out == inclusive);
  treadle::exclusive_scan(out = in, out, init, op, options);
  EXPECT_TRUE(out == exclusive);
  EXPECT_TRUE(treadle::reduce(in, init, op, {options.threads}) ==
              (in.empty() ? init : op(init, inclusive.back())));
}

TEST(Scan, MatchesAPlainLoopByEveryAlgorithm) {
  const PretendedProcessors processors(3);
  for (const ScanAlgorithm algorithm : kAlgorithms) {
    for (const std::int64_t size : kSizes) {
      check_entry_points(random_values<std::int64_t>(size), std::int64_t{5}, Sum{}, {3, algorithm});
      check_entry_points(random_maps(size), Affine(3, 4), Then{}, {3, algorithm});
    }
  }
}

TEST(Scan, MatchesAPlainLoopOnThreads) {
  for (const ScanAlgorithm algorithm : {ScanAlgorithm::single_pass, ScanAlgorithm::two_level}) {
    for (const int threads : kThreadCounts) {
      const auto check = [&](const auto& in, auto init, auto op) {
        on_threads(threads, [&] { check_entry_points(in, init, op, {threads, algorithm}); });
      };
      check(random_values<std::int64_t>(kThreadedSize), std::int64_t{5}, Sum{});
      check(random_values<double>(kThreadedSize), 5.0, Max{});
      check(random_maps(kThreadedSize), Affine(3, 4), Then{});
    }
  }
}

TEST(Scan, WritesPastTheCacheWhenTheOutputIsLarge) {
  const std::vector<std::int64_t> ones(5'000'003, 1);
  std::vector<std::int64_t> out(ones.size());
  treadle::exclusive_scan(ones, out, 0);
  std::int64_t next = 0;
  EXPECT_TRUE(std::ranges::all_of(out, [&](std::int64_t total) { return total == next++; }));
}

/// It owns memory, and has no default value.
class Tail {
 public:
  explicit Tail(const std::string& text)
      : text_(text.substr(text.size() - std::min<std::size_t>(text.size(), 20))) {}
  Tail operator+(const Tail& other) const { return Tail(text_ + other.text_); }
  bool operator==(const Tail&) const = default;

 private:
  std::string text_;
};

TEST(Scan, TakesAnyCopyableType) {
  for (const ScanAlgorithm algorithm : kAlgorithms) {
    std::vector<Tail> in;
    const std::int64_t size = algorithm == ScanAlgorithm::single_pass ? 2 * kBlock + 9 : 100;
    for (const auto digits : random_values<std::uint8_t>(size))
      in.emplace_back(std::to_string(digits));
    check_entry_points(in, Tail("^"), Sum{}, {.algorithm = algorithm});
  }
}

TEST(Scan, GivesTheWorkedExamples) {
  std::vector<std::int64_t> values{4, 0, 7, 2, 5};
  treadle::exclusive_scan(values, values, 10);
  EXPECT_THAT(values, ElementsAre(10, 14, 14, 21, 23));
  values = {3'000'000'000, 4'000'000'000, 5};
  EXPECT_EQ(treadle::reduce(values, 0), 7'000'000'005);
  treadle::exclusive_scan(values, values, 0);
  EXPECT_THAT(values, ElementsAre(0, 3'000'000'000, 7'000'000'000));

  std::vector<std::int32_t> wider(3);
  treadle::inclusive_scan(std::array<std::uint8_t, 3>{200, 100, 250}, wider);
  EXPECT_THAT(wider, ElementsAre(200, 300, 550));

  std::vector<Affine> maps{{2, 1}, {3, 0}, {1, 5}, {-1, 2}};
  treadle::inclusive_scan(maps, maps, Then{});
  EXPECT_THAT(maps, ElementsAre(Affine(2, 1), Affine(6, 3), Affine(6, 8), Affine(-6, -6)));

  std::vector<double> reals{-2, 6, NAN, 9, 0};
  treadle::inclusive_scan(reals, reals, Max{});
  EXPECT_THAT(reals, ElementsAre(-2, 6, IsNan(), IsNan(), IsNan()));
}

TEST(Scan, HasTheSameBitsOnEveryRunForAnOperationThatRounds) {
  std::vector<double> in(kThreadedSize);
  for (int i = 0; i < std::ssize(in); ++i) in[i] = (i % 2 == 0 ? 1 : -1) * (1 + i % 1000) / 7.0;
  const auto plus = [](double a, double b) { return a + b; };
  std::vector<double> serial(in.size());
  std::vector<double> out(in.size());
  treadle::inclusive_scan(in, serial, plus, {.threads = 1});
  for (int run = 0; run < 20; ++run) {
    const ScanOptions options{2 + run / 2 % 6, kAlgorithms.at(run % 2)};
    on_threads(options.threads, [&] { treadle::inclusive_scan(in, out, plus, options); });
    EXPECT_TRUE(out == serial) << run;
  }
}

TEST(Reduce, StartsFromTheIdentityAndKeepsTheTypeOfTheElements) {
  const std::vector negative{-5, -3};
  EXPECT_EQ(treadle::reduce(negative, Max{}), -3);
  EXPECT_EQ(treadle::reduce(negative, {}, {.threads = 2}), -8);
  EXPECT_EQ(treadle::reduce(negative, 0u), -8);
  EXPECT_EQ(treadle::reduce(std::vector<std::uint8_t>{200, 100}, 0), 300);
  EXPECT_EQ(treadle::reduce(std::vector<std::string>{"b", "c"}, "a"), "abc");
}

using AnyOperation = std::function<int(int, int)>;

TEST(Scan, NeverMakesUpAnOperand) {
  std::atomic<bool> saw_another = false;
  const AnyOperation first = [&](int a, int b) {
    if (a != 41 || b != 41) saw_another = true;
    return a;
  };
  for (const ScanAlgorithm algorithm : kAlgorithms) {
    for (const std::int64_t size : {std::int64_t{5003}, 3 * kBlock}) {
      std::vector<int> values(size, 41);
      treadle::inclusive_scan(values, values, first, {.algorithm = algorithm});
    }
  }
  EXPECT_FALSE(saw_another);
}

/// Each value is the depth of the circuit that made it.
std::pair<int, int> operations_and_depth(ScanAlgorithm algorithm) {
  int operations = 0;
  std::vector<int> depths(16);
  const AnyOperation deepen = [&](int a, int b) {
    ++operations;
    return 1 + std::max(a, b);
  };
  treadle::inclusive_scan(depths, depths, deepen, {1, algorithm});
  return {operations, std::ranges::max(depths)};
}

TEST(Scan, NetworksHaveTheirTextbookSizeAndDepth) {
  EXPECT_EQ(operations_and_depth(ScanAlgorithm::hillis_steele), std::pair(49, 4));
  EXPECT_EQ(operations_and_depth(ScanAlgorithm::work_efficient), std::pair(26, 6));
}

TEST(Scan, PassesOnWhatTheOperationThrows) {
  std::vector<int> values(kThreadedSize);
  values[3 * kBlock + 1] = 1;
  const AnyOperation fussy = [](int a, int b) {
    return b == 1 ? throw std::range_error("one") : a;
  };
  EXPECT_THROW(treadle::inclusive_scan(values, values, fussy), std::range_error);
}

TEST(SinglePass, GoesOnWhileAThreadIsHeldUp) {
  // The thread with the first block stands still until the last block has been reached.
  std::vector<int> values(kThreadedSize, 1);
  values[1] = 2;
  values.back() = 3;
  const auto expected = serial_scan(values, Sum{});
  std::atomic<bool> reached_end = false;
  const AnyOperation plus = [&](int a, int b) {
    if (b == 3) reached_end = true;
    while (b == 2 && !reached_end) std::this_thread::yield();
    return a + b;
  };
  const auto scanner = detail::scanner_for<detail::ScanKind::inclusive>(detail::reading(values),
                                                                        values.data(), plus);
  detail::single_pass(scanner, kThreadedSize, {}, detail::Team(7));
  EXPECT_TRUE(values == expected);
}

TEST(Scan, TakesMoreThanTwoBillionElements) {
#ifndef NDEBUG
  GTEST_SKIP() << "too slow without optimisation";
#endif
  constexpr std::int64_t kSize = (std::int64_t{1} << 31) + kBlock + 3;
  Buffer<std::uint8_t> values(kSize, 1);
  EXPECT_EQ(treadle::reduce(values, std::int64_t{0}), kSize);
  treadle::inclusive_scan(values, values);
  for (std::int64_t i = kSize - 1; i >= 0; i -= 9973) ASSERT_EQ(values[i], (i + 1) % 256) << i;
}

TEST(AdjacentDifference, UndoesASumAndKeepsTheOrderOfOperands) {
  std::vector sizes(kSizes.begin(), kSizes.end());
  sizes.push_back(kThreadedSize);
  for (const std::int64_t size : sizes) {
    const auto values = random_values<std::int32_t>(size);
    auto totals = serial_scan(values, Sum{});
    treadle::adjacent_difference(totals, totals);
    EXPECT_TRUE(totals == values) << size;

    const auto maps = random_maps(size);
    std::vector<Affine> expected(size);
    std::vector<Affine> out(size);
    std::adjacent_difference(maps.begin(), maps.end(), expected.begin(), Then{});
    treadle::adjacent_difference(maps, out, Then{});
    EXPECT_TRUE(out == expected) << size;
  }
  std::vector<int> wider(2);
  treadle::adjacent_difference(std::array<std::uint8_t, 2>{200, 100}, wider);
  EXPECT_THAT(wider, ElementsAre(200, -100));
}

TEST(Scan, RefusesBadArraysAndThreadCounts) {
  std::vector<std::int64_t> values(4);
  const std::span all(values);
  EXPECT_THROW(treadle::inclusive_scan(all.first(1), all.last(2)), Error);
  EXPECT_THROW(treadle::inclusive_scan(all.first(3), all.last(3)), Error);
  EXPECT_THROW(treadle::adjacent_difference(all.last(3), all.first(3)), Error);
  EXPECT_THROW(treadle::inclusive_scan(all, all, Sum{}, {.threads = -1}), Error);
}

TEST(Monoids, CarryTheirIdentityAndWrap) {
  EXPECT_EQ(Min{}(Min::identity<int>(), 7), 7);
  EXPECT_EQ(Max{}(Max::identity<double>(), -1e300), -1e300);
  EXPECT_EQ(Product{}(Product::identity<int>(), 7), 7);
  EXPECT_EQ(Xor{}(Xor::identity<int>(), 7), 7);
  EXPECT_EQ(Sum{}(INT32_MAX, 1), INT32_MIN);
  EXPECT_EQ(Product{}(std::uint16_t{65'535}, std::uint16_t{65'535}), 1);
  EXPECT_THAT(Min{}(1.0f, NAN), IsNan());
}

}  // namespace
}  // namespace treadle::test
