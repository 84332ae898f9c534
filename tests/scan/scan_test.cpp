#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include <treadle/scan/scan.hpp>

#include "scan/offsets.hpp"
#include "support/instruction_sets.hpp"

namespace treadle::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsNan;

template <class T>
void check_sums(std::size_t size) {
  std::mt19937_64 random(size);
  std::vector<T> in(size);
  // Unsigned sums wrap, and signed ones stay small.
  for (T& value : in) value = static_cast<T>(std::is_signed_v<T> ? random() % 200 - 100 : random());
  std::vector<T> inclusive(size);
  std::vector<T> exclusive(size);
  std::inclusive_scan(in.begin(), in.end(), inclusive.begin());
  std::exclusive_scan(in.begin(), in.end(), exclusive.begin(), T{5});
  std::vector<T> out(size);
  treadle::inclusive_scan(in, out);
  EXPECT_EQ(out, inclusive) << size;
  treadle::exclusive_scan(in, in, 5);
  EXPECT_EQ(in, exclusive) << size;
}

TEST(Scan, SumsIntegersAroundLaneAndBlockBorders) {
  on_each_instruction_set([] {
    for (const std::size_t size : {0, 1, 3, 15, 16, 17, 100, 16'384, 16'385, 70'001}) {
      check_sums<std::uint32_t>(size);
      check_sums<std::int32_t>(size);
      check_sums<std::uint64_t>(size);
      check_sums<std::int64_t>(size);
    }
  });
}

TEST(Scan, KeepsTheOrderOfAnOperationThatDoesNotCommute) {
  using Affine = std::pair<unsigned, unsigned>;
  const auto then = [](Affine f, Affine g) {
    return Affine(f.first * g.first, f.second * g.first + g.second);
  };
  std::vector<Affine> in(70'001);
  for (unsigned i = 0; i < in.size(); ++i) in[i] = {2 * i + 1, i % 7};
  std::vector<Affine> expected(in.size());
  std::vector<Affine> out(in.size());
  std::inclusive_scan(in.begin(), in.end(), expected.begin(), then);
  treadle::inclusive_scan(in, out, then);
  EXPECT_EQ(out, expected);
  std::exclusive_scan(in.begin(), in.end(), expected.begin(), Affine(3, 4), then);
  treadle::exclusive_scan(in, out, {3, 4}, then);
  EXPECT_EQ(out, expected);
}

TEST(Scan, GivesTheSameFloatingPointBitsAtAnyThreadCount) {
  std::vector<double> in(100'001);
  for (int i = 0; i < std::ssize(in); ++i) in[i] = (i % 2 == 0 ? 1 : -1) * (1 + i % 1000) / 7.0;
  std::vector<double> serial(in.size());
  std::vector<double> out(in.size());
  treadle::inclusive_scan(in, serial, Sum{}, {.threads = 1});
  for (const int threads : {2, 3, 7}) {
    treadle::inclusive_scan(in, out, Sum{}, {.threads = threads});
    EXPECT_EQ(out, serial);
  }
}

TEST(Scan, KeepsTotalsInTheOutputType) {
  std::vector<std::int32_t> out(3);
  treadle::inclusive_scan(std::vector<std::uint8_t>{200, 100, 250}, out);
  EXPECT_THAT(out, ElementsAre(200, 300, 550));
  std::vector<std::int64_t> large{3'000'000'000, 4'000'000'000, 5};
  treadle::exclusive_scan(large, large, 0);
  EXPECT_THAT(large, ElementsAre(0, 3'000'000'000, 7'000'000'000));
}

TEST(Scan, RefusesOutputsOfAnotherLengthOrPartlyOverlapping) {
  std::vector<int> values(4);
  const std::span all(values);
  EXPECT_THROW(treadle::inclusive_scan(all.first(1), all.last(2)), Error);
  EXPECT_THROW(treadle::inclusive_scan(all.first(3), all.last(3)), Error);
}

TEST(Monoids, CarryTheirIdentityAndPassNanOn) {
  const std::vector<double> in{-2, 6, NAN, 9};
  std::vector<double> out(4);
  treadle::exclusive_scan(in, out, Max::identity<double>(), Max{});
  EXPECT_THAT(out, ElementsAre(-INFINITY, -2, 6, IsNan()));
  treadle::inclusive_scan(in, out, Min{});
  EXPECT_THAT(out, ElementsAre(-2, -2, IsNan(), IsNan()));
  EXPECT_EQ(Min{}(Min::identity<int>(), 7), 7);
  EXPECT_EQ(Sum{}(Sum::identity<int>(), 7), 7);
  EXPECT_EQ(Product{}(Product::identity<int>(), 7), 7);
}

TEST(SplitEvenly, CutsByWeight) {
  const std::vector<std::int64_t> offsets{0, 6, 7, 8, 9, 10, 11, 12};
  const auto before = [&](std::int64_t i) { return offsets[i]; };
  EXPECT_THAT(detail::split_evenly(7, 2, before), ElementsAre(0, 1, 7));
  EXPECT_THAT(detail::split_evenly(7, 4, before), ElementsAre(0, 1, 1, 4, 7));
  EXPECT_THAT(detail::split_evenly(0, 2, before), ElementsAre(0, 0, 0));
}

}  // namespace
}  // namespace treadle::testing
