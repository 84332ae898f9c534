#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <tuple>
#include <utility>

#include <treadle/cuda/scan.cuh>

#include "cuda/device.hpp"

namespace treadle::test::scans {
namespace {

using detail::gpu::kGroupTiles;
using detail::gpu::kScanTile;

/// x -> a x + b modulo 2^32, with room to make it any size.
template <int kWords>
struct Affine {
  std::uint32_t words[kWords];
  friend bool operator==(const Affine&, const Affine&) = default;
};

/// It does not commute.
struct Compose {
  template <int kWords>
  __host__ __device__ Affine<kWords> operator()(const Affine<kWords>& f, Affine<kWords> g) const {
    g.words[1] += g.words[0] * f.words[1];
    g.words[0] *= f.words[0];
    return g;
  }
};

template <class T>
std::vector<T> random_bits(std::int64_t size, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<T> values(size);
  for (T& value : values) {
    if constexpr (std::integral<T>) {
      value = static_cast<T>(random());
    } else {
      for (std::uint32_t& word : value.words) word = random() | 1;
    }
  }
  return values;
}

/// Exclusive if there is an `init`.
template <class T, class Op>
std::vector<T> serial_scan(std::vector<T> values, const std::vector<char>& heads, const T* init,
                           Op op) {
  T running{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool starts = i == 0 || (!heads.empty() && heads[i] != 0);
    const T value = values[i];
    if (init != nullptr) {
      values[i] = starts ? *init : running;
      running = op(values[i], value);
    } else {
      values[i] = running = starts ? value : op(running, value);
    }
  }
  return values;
}

class DeviceScan : public OnDevice {
 protected:
  template <class T, class Op>
  void check_plain(std::int64_t size, Op op) {
    const auto values = random_bits<T>(size, size);
    const T init = random_bits<T>(1, 7)[0];
    const DeviceArray<T> in(values);
    const DeviceArray<T> out(size);
    cuda::inclusive_scan(stream, in.span(), out.span(), op);
    EXPECT_TRUE(fetched(out) == serial_scan<T>(values, {}, nullptr, op)) << size;
    cuda::exclusive_scan(stream, in.span(), in.span(), init, op);
    EXPECT_TRUE(fetched(in) == serial_scan(values, {}, &init, op)) << size;
  }

  /// A segment starts at about one element in `period`.
  template <class T, class Op>
  void check_segments(std::int64_t size, unsigned period, Op op) {
    const auto values = random_bits<T>(size, period);
    const T init = random_bits<T>(1, 7)[0];
    std::vector<char> heads(size);
    std::vector<int> keys(size);
    std::minstd_rand random(period);
    for (std::int64_t i = 1; i < size; ++i) {
      heads[i] = random() % period == 0 ? 3 : 0;
      keys[i] = heads[i] != 0 ? 1 - keys[i - 1] : keys[i - 1];
    }
    const DeviceArray<T> in(values);
    const DeviceArray<T> out(size);
    const DeviceArray<char> flags(heads);
    const DeviceArray<int> marks(keys);
    cuda::inclusive_scan_by_flag(stream, flags.span(), in.span(), out.span(), op);
    EXPECT_TRUE(fetched(out) == serial_scan<T>(values, heads, nullptr, op)) << period;
    cuda::exclusive_scan_by_key(stream, marks.span(), in.span(), out.span(), init, op);
    EXPECT_TRUE(fetched(out) == serial_scan(values, heads, &init, op)) << period;
  }

  template <class T, class Op>
  std::vector<T> totals_of(const std::vector<T>& values, Op op) {
    const DeviceArray<T> array(values);
    cuda::inclusive_scan(stream, array.span(), array.span(), op);
    return fetched(array);
  }

  template <class Key>
  void check_keys(const Key& first, const Key& second) {
    const DeviceArray<Key> keys(std::vector{first, first, second, second});
    const DeviceArray<std::uint8_t> values(std::vector<std::uint8_t>{1, 2, 3, 4});
    cuda::inclusive_scan_by_key(stream, keys.span(), values.span(), values.span());
    EXPECT_THAT(fetched(values), testing::ElementsAre(1, 3, 3, 7));
  }
};

TEST_F(DeviceScan, SumsAtAwkwardSizes) {
  constexpr int kTile = kScanTile<std::uint32_t>;
  for (const int size : {0, 1, 31, 33, kTile - 1, kTile, kTile + 1, 3 * kTile + 77}) {
    check_plain<std::uint32_t>(size, Sum{});
  }
  check_plain<std::uint32_t>(sized((kGroupTiles + 1) * kTile + 5, 20'000'003), Sum{});
}

TEST_F(DeviceScan, KeepsTheOrderOfLargeElements) {
  const int tiles = sized(2 * kGroupTiles + 1, 3000);
  check_plain<Affine<17>>(tiles * kScanTile<Affine<17>> + 9, Compose{});
}

TEST_F(DeviceScan, StartsAgainAtFlagsAndKeys) {
  const int tiles = sized(3, 300);
  for (const unsigned period : {1, 3, 100, 5000, 1'000'000}) {
    check_segments<Affine<3>>(tiles * kScanTile<Affine<3>> + 11, period, Compose{});
    check_segments<std::uint8_t>(tiles * kScanTile<std::uint8_t> + 11, period, Sum{});
  }
}

TEST_F(DeviceScan, TakesFlagsAndKeysInEitherKind) {
  const DeviceArray<std::uint8_t> in(std::vector<std::uint8_t>{1, 2, 3, 4, 5});
  const DeviceArray<std::uint8_t> out(5);
  const DeviceArray<char> flags(std::vector<char>{0, 0, 1, 0, 1});
  const DeviceArray<int> keys(std::vector{7, 7, 7, 2, 2});
  cuda::exclusive_scan_by_flag(stream, flags.span(), in.span(), out.span(), 10);
  EXPECT_THAT(fetched(out), testing::ElementsAre(10, 11, 10, 13, 10));
  cuda::inclusive_scan_by_key(stream, keys.span(), in.span(), out.span());
  EXPECT_THAT(fetched(out), testing::ElementsAre(1, 3, 6, 4, 9));
}

TEST_F(DeviceScan, ComparesEveryMemberOfAKey) {
  using Pairs = std::array<std::array<int, 2>, 2>;
  check_keys(Pairs{{{1, 1}, {1, 1}}}, Pairs{{{1, 1}, {1, 2}}});
  static_assert(detail::gpu::kIsDeviceKey<std::pair<int, std::tuple<char, double>>>);
  static_assert(!detail::gpu::kIsDeviceKey<Affine<3>>);
  static_assert(!detail::gpu::kIsDeviceKey<std::array<long double, 2>>);
}

TEST_F(DeviceScan, SumsFloatsInDoublePrecision) {
  std::vector<float> values(sized(30'000, 10'000'000));
  std::minstd_rand random(1);
  for (float& value : values) value = std::uniform_real_distribution<float>()(random);
  EXPECT_FLOAT_EQ(totals_of(values, Sum{}).back(),
                  std::accumulate(values.begin(), values.end(), 0.0));
}

TEST_F(DeviceScan, TakesFloatsWithEachOperation) {
  const std::vector<float> values{0.5, -3, 4, 0.25};
  EXPECT_THAT(totals_of(values, Product{}), testing::ElementsAre(0.5, -1.5, -6, -1.5));
  EXPECT_THAT(totals_of(values, Min{}), testing::ElementsAre(0.5, -3, -3, -3));
  EXPECT_THAT(totals_of(values, Max{}), testing::ElementsAre(0.5, 0.5, 4, 4));
}

TEST_F(DeviceScan, GivesTheSameBitsOnEveryRun) {
  std::vector<double> values(sized(30'000, 10'000'000));
  std::minstd_rand random(1);
  for (double& value : values) value = std::lognormal_distribution<double>(0, 3)(random);
  const std::vector<double> totals = totals_of(values, Sum{});
  for (int run = 0; run < 5; ++run) EXPECT_TRUE(totals_of(values, Sum{}) == totals);
}

TEST_F(DeviceScan, AProductOverflowsOnlyIfARunningOneDoes) {
  std::vector<double> values(2 * kScanTile<double>, 1);
  values[3] = 0x1p-1000;
  values[kScanTile<double> + 1] = 0x1p1000;
  values[kScanTile<double> + 2] = -0x1p1000;
  values.back() = 0x1p30;
  std::vector<double> expected = values;
  std::partial_sum(values.begin(), values.end(), expected.begin(), std::multiplies());
  EXPECT_TRUE(totals_of(values, Product{}) == expected);
  EXPECT_EQ(expected.back(), -HUGE_VAL);
}

TEST_F(DeviceScan, RefusesArraysThatDoNotSuit) {
  const DeviceArray<std::uint32_t> array(10);
  const auto span = array.span();
  EXPECT_THROW(cuda::inclusive_scan(stream, span.first(4), span.last(5)), Error);
  EXPECT_THROW(cuda::inclusive_scan(stream, span.first(6), span.last(6)), Error);
}

}  // namespace
}  // namespace treadle::test::scans
