#include <gmock/gmock.h>

#include <cmath>

#include <treadle/core/error.hpp>
#include <treadle/scan/segmented.hpp>

#include "scan/serial.hpp"
#include "support/instruction_sets.hpp"
#include "support/threads.hpp"

namespace treadle::test {
namespace {

/// Calls `check(heads)` for segments from single elements to several blocks.
template <class Check>
void for_segmentings(const Check& check) {
  for (const std::int64_t size : kSizes) {
    for (const int spacing : {1, 5, 300}) check(random_flags(size, spacing));
  }
  on_threads(3, [&] { check(random_flags(kThreadedSize, 40)); });
  auto sparse = random_flags(kThreadedSize, 3 * kBlock);
  sparse[5 * kBlock] = sparse[7 * kBlock - 1] = 1;
  on_threads(7, [&] { check(sparse); });
}

template <class T, class Op>
void check_by_flag(const std::vector<std::uint8_t>& heads, std::vector<T> in, T init,
                   const Op& op) {
  std::vector<T> out(in.size());
  inclusive_scan_by_flag(heads, in, out, op);
  EXPECT_TRUE(out == serial_scan(in, op, {}, heads)) << in.size();
  out = serial_scan(in, op, init, heads);
  exclusive_scan_by_flag(heads, in, in, init, op);
  EXPECT_TRUE(out == in) << in.size();
}

TEST(SegmentedScan, SumsMatchAPlainLoopOnEachInstructionSet) {
  on_each_instruction_set([] {
    for_segmentings([](const auto& heads) {
      check_by_flag(heads, random_values<std::int32_t>(std::ssize(heads)), 3, Sum{});
      check_by_flag(heads, random_values<std::uint64_t>(std::ssize(heads)), std::uint64_t{3},
                    Sum{});
      check_by_flag(heads, random_values<float>(std::ssize(heads)), 3.0f, Sum{});
      check_by_flag(heads, random_values<double>(std::ssize(heads)), 3.0, Sum{});
    });
  });
}

TEST(SegmentedScan, OtherOperationsMatchAPlainLoop) {
  for_segmentings([](const auto& heads) {
    check_by_flag(heads, random_maps(std::ssize(heads)), Affine(3, 4), Then{});
    check_by_flag(heads, random_values<std::int64_t>(std::ssize(heads)), std::int64_t{3}, Min{});
  });
}

TEST(SegmentedScan, StartsAgainWhereAKeyChanges) {
  for_segmentings([](const auto& heads) {
    std::vector<std::int16_t> keys(heads.size());  // two of them, in turn
    for (std::size_t i = 1; i < keys.size(); ++i)
      keys[i] = static_cast<std::int16_t>(keys[i - 1] ^ heads[i]);
    const auto in = random_values<float>(std::ssize(heads));
    const std::vector<double> wide(in.begin(), in.end());
    std::vector<double> out(in.size());
    inclusive_scan_by_key(keys, in, out);
    EXPECT_TRUE(out == serial_scan(wide, Sum{}, {}, heads)) << in.size();
    exclusive_scan_by_key(keys, in, out, 3);
    EXPECT_TRUE(out == serial_scan(wide, Sum{}, 3, heads)) << in.size();
  });
}

TEST(SegmentedScan, KeepsNanInItsSegmentAndDoesNotDrift) {
  on_each_instruction_set([] {
    std::vector<float> values(1'000'003, 0.1f);
    std::vector<int> heads(values.size());
    values[1] = NAN;
    heads[3] = 256;
    inclusive_scan_by_flag(heads, values, values);
    EXPECT_TRUE(std::isnan(values[2]));
    EXPECT_EQ(values[3], 0.1f);
    EXPECT_EQ(values.back(), 100'000.0f);
  });
}

TEST(SegmentedScan, HasTheSameBitsAtAnyThreadCountAndNeverStepsDown) {
  const auto heads = random_flags(kThreadedSize, kBlock);
  std::vector<double> in = random_values<double>(kThreadedSize);
  for (double& value : in) value = std::exp(4 * value);
  const auto serial = same_bits_on_any_team([&](int threads) {
    std::vector<double> values = in;
    inclusive_scan_by_flag(heads, values, values, Sum{}, {.threads = threads});
    return values;
  });
  for (std::size_t i = 1; i < in.size(); ++i)
    ASSERT_TRUE(heads[i] == 1 || serial[i] >= serial[i - 1]);
}

TEST(SegmentedScan, RefusesFlagsOfAnotherLengthOrUnderTheOutput) {
  std::vector<float> values(4);
  EXPECT_THROW(inclusive_scan_by_flag(std::vector<int>(3), values, values), Error);
  std::vector<std::uint8_t> bytes(4);
  EXPECT_THROW(inclusive_scan_by_flag(bytes, bytes, bytes), Error);
}

}  // namespace
}  // namespace treadle::test
