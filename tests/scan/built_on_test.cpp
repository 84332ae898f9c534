// What is built on scans, against plain loops.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <string>

#include <treadle/treadle.hpp>

#include "scan/serial.hpp"
#include "scan/tuning.hpp"
#include "support/threads.hpp"

namespace treadle::test {
namespace {

using ::testing::ElementsAre;
using Longs = std::vector<std::int64_t>;

Longs counting(std::int64_t size) {
  Longs numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Longs shuffled(std::int64_t size) {
  Longs numbers = counting(size);
  std::ranges::shuffle(numbers, std::mt19937_64(size));
  return numbers;
}

/// Calls `check(size)` for kSizes, and then on each number of threads with a `grain` for each.
template <class Check>
void for_all_sizes(const Check& check, std::int64_t grain = kBlock) {
  for (const std::int64_t size : kSizes) check(size);
  for (const int threads : kThreadCounts) on_threads(threads, [&] { check(threads * grain + 5); });
}

template <class T>
std::vector<T> serial_recurrence(const std::vector<T>& a, std::vector<T> y, T value) {
  for (std::size_t i = 0; i < y.size(); ++i) y[i] = value = a[i] * value + y[i];
  return y;
}

TEST(LinearRecurrence, IsExactForIntegers) {
  for_all_sizes([](std::int64_t size) {
    auto a = random_values<std::uint64_t>(size, 1);
    for (auto& slope : a) slope |= 1;
    auto b = random_values<std::uint64_t>(size, 2);
    const auto expected = serial_recurrence<std::uint64_t>(a, b, 7);
    linear_recurrence(a, b, b, 7);
    EXPECT_TRUE(b == expected) << size;
  });
}

TEST(LinearRecurrence, FollowsThePlainLoopWhereProductsOfSlopesLeaveTheRange) {
  struct Case {
    double a, b, init;
  };
  // Fading, nearly steady, balanced on an unstable point, zero times overflow, and a huge start.
  for (const auto [slope, offset, init] : {Case{0.5, 1, 0}, Case{-0.9999, 1, 3}, Case{2, -1, 1},
                                           Case{1e10, 0, 0}, Case{0.7, 0, 1e300}}) {
    const std::vector a(100'000, slope);
    const std::vector b(a.size(), offset);
    const auto expected = serial_recurrence(a, b, init);
    const auto y = same_bits_on_any_team([&, start = init](int threads) {
      std::vector<double> found(a.size());
      linear_recurrence(a, b, found, start, {.threads = threads});
      return found;
    });
    EXPECT_TRUE(std::ranges::equal(y, expected,
                                   [size = std::abs(offset)](double found, double right) {
                                     return std::abs(found - right) <=
                                            1e-11 * (std::abs(right) + size) +
                                                (right == 0 ? 0 : 1e-300);
                                   }))
        << slope;
  }
}

TEST(Compact, KeepsTheFlaggedInOrderAndTouchesNothingElse) {
  for_all_sizes([](std::int64_t size) {
    for (const int spacing : {1, 3, 30'000}) {
      const auto keep = random_flags(size, spacing);
      Longs in = counting(size);
      Longs expected;
      std::ranges::copy_if(in, std::back_inserter(expected), [&](auto i) { return keep[i] != 0; });
      Longs out(expected.size() + 1, -1);
      EXPECT_EQ(compact(keep, in, out), std::ssize(expected));
      in.resize(compact(keep, in, in));
      EXPECT_TRUE(in == expected);
      expected.push_back(-1);
      EXPECT_TRUE(out == expected);
    }
  });
  std::vector<std::string> words{"a", "b", "c"};
  EXPECT_THROW(compact(std::array{1, 0, 1}, words, std::vector<std::string>(1)), Error);
  EXPECT_EQ(compact(std::array{1, 0, 1}, words, words), 2);
  EXPECT_THAT(words, ElementsAre("a", "c", "c"));
}

/// The stable order, in which NaNs come last.
template <class Key>
Longs order_of(const std::vector<Key>& keys) {
  Longs order = counting(std::ssize(keys));
  std::ranges::sort(order, {}, [&](std::int64_t i) {
    return std::tuple(std::isnan(keys[i]), std::isnan(keys[i]) ? Key{} : keys[i], i);
  });
  return order;
}

TEST(CountingSort, IsStableAndReturnsTheOffsets) {
  for_all_sizes([](std::int64_t size) {
    const auto keys = random_values<std::uint8_t>(size);
    Longs out(size);
    const Longs offsets = counting_sort(keys, 300, counting(size), out);
    EXPECT_TRUE(out == order_of(keys)) << size;
    EXPECT_EQ(offsets.at(100), std::ranges::count_if(keys, [](int key) { return key < 100; }));
    EXPECT_EQ(offsets.at(300), size);
  });
  EXPECT_THROW(counting_sort(Longs{0, 3}, 3, Longs(2), Longs(2)), Error);
  EXPECT_THROW(counting_sort(Longs{0, -1}, 3, Longs(2), Longs(2)), Error);
}

template <class Key>
void check_radix_sort(const std::vector<Key>& keys) {
  const Longs expected = order_of(keys);
  Longs order = counting(std::ssize(keys));
  auto sorted = keys;
  radix_sort(sorted, order);
  ASSERT_TRUE(order == expected) << keys.size();
  auto alone = keys;
  radix_sort(alone);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    using Bytes = std::array<char, sizeof(Key)>;
    const auto right = std::bit_cast<Bytes>(keys[order[i]]);
    ASSERT_TRUE(std::bit_cast<Bytes>(sorted[i]) == right &&
                std::bit_cast<Bytes>(alone[i]) == right);
  }
}

TEST(RadixSort, IsStableForSignedAndSkewedKeys) {
  for_all_sizes([](std::int64_t size) {
    auto keys = random_values<std::int64_t>(size);
    check_radix_sort(keys);
    for (auto& key : keys) key >>= key & 63;
    check_radix_sort(keys);
    check_radix_sort(random_values<std::int8_t>(size));
  });
  check_radix_sort(Longs(100'000, 7));
}

TEST(RadixSort, PutsNansLastAndTakesTheZerosAsEqual) {
  for_all_sizes([](std::int64_t size) {
    constexpr std::array kSpecial{0.0f, -0.0f, INFINITY, -INFINITY, NAN, -NAN};
    std::vector<float> keys;
    for (const auto bits : random_values<std::uint32_t>(size)) {
      keys.push_back(bits % 3 == 0 ? kSpecial.at(bits / 3 % 6) : std::bit_cast<float>(bits));
    }
    check_radix_sort(keys);
  });
  std::vector keys{2.5, -1e-320, 2.5, -7.0};
  std::vector<std::string> names{"c", "b", "d", "a"};
  radix_sort(keys, names);
  EXPECT_THAT(names, ElementsAre("a", "b", "c", "d"));
}

TEST(BalanceLoad, FollowsItsFormula) {
  for_all_sizes([](std::int64_t size) {
    for (const std::int64_t workers : {1, 7, 40}) {
      auto weights = random_values<std::uint8_t>(size);
      for (auto& weight : weights) weight = weight % 3 == 0 ? 0 : weight;
      const std::int64_t total = std::accumulate(weights.begin(), weights.end(), std::int64_t{0});
      if (total == 0) continue;
      Longs expected(workers + 1);
      for (std::int64_t before = 0; const auto weight : weights) {
        ++expected[1 + std::min(workers - 1, workers * before / total)];
        before += weight;
      }
      expected = serial_scan(expected, Sum{});
      EXPECT_EQ(balance_load(weights, workers), expected);
      EXPECT_EQ(balance_load(std::vector<float>(weights.begin(), weights.end()), workers),
                expected);
    }
  });
}

TEST(BalanceLoad, TakesExtremeWeightsAndRefusesBadOnes) {
  EXPECT_THAT(balance_load(Longs(), 2), ElementsAre(0, 0, 0));
  EXPECT_THAT(balance_load(Longs(4), 2), ElementsAre(0, 2, 4));
  EXPECT_THAT(balance_load(Longs(3, INT64_MAX / 3), 3), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(balance_load(std::vector(4, 0x1p1021), 4), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THROW(balance_load(Longs(4, INT64_MAX / 3), 2), Error);
  EXPECT_THROW(balance_load(Longs{1, -1}, 2), Error);
  EXPECT_THROW(balance_load(std::vector{NAN}, 2), Error);
  EXPECT_THROW(balance_load(Longs{1}, 0), Error);
}

TEST(FenwickTree, FollowsAnArrayThatChanges) {
  for_all_sizes([](std::int64_t size) {
    std::mt19937_64 random(size);
    Longs values(size);
    for (auto& value : values) value = static_cast<std::int64_t>(random() % 3);
    FenwickTree tree(values);
    for (int change = 0; change < 20 && size > 0; ++change) {
      const auto index = static_cast<std::int64_t>(random() % size);
      tree.add(index, change);
      values[index] += change;
    }
    const Longs totals = serial_scan(values, Sum{});
    for (std::int64_t i = 0; i < size; i += 1 + i / 100) {
      ASSERT_EQ(tree.prefix(i + 1), totals[i]);
      ASSERT_EQ(tree.search(totals[i]),
                std::ranges::upper_bound(totals, totals[i]) - totals.begin());
    }
    EXPECT_EQ(tree.prefix(0), 0);
    EXPECT_EQ(tree.search(INT64_MAX), size);
  });
}

TEST(FenwickTree, PicksByWeightInSinglePrecision) {
  std::mt19937_64 random(1);
  std::vector<float> weights(100'000);
  for (float& weight : weights)
    weight = random() % 2 == 0 ? 0 : std::uniform_real_distribution<float>()(random);
  const FenwickTree tree(weights);
  for (std::int64_t count = 50'000; count <= tree.size(); ++count) {
    const float target = std::nextafter(tree.prefix(count), 0.0f);
    const std::int64_t picked = tree.search(target);
    ASSERT_LT(picked, count);
    ASSERT_GT(weights[picked], 0);
  }
}

TEST(FenwickTree, RefusesIndicesOutOfRange) {
  FenwickTree<double> tree(3);
  EXPECT_THROW(tree.add(3, 1), Error);
  EXPECT_THROW(tree.prefix(4), Error);
  EXPECT_THROW(FenwickTree<double>(-1), Error);
}

TEST(SummedAreaTable, SumsAnyRectangle) {
  std::mt19937_64 random(1);
  const auto below = [&](std::int64_t end) { return static_cast<std::int64_t>(random() % end); };
  for (const auto& [rows, cols] : {std::pair(0, 5), {1, 1}, {1, 40'000}, {40'000, 1}, {301, 257}}) {
    const auto grid = random_values<float>(rows * cols);
    const SummedAreaTable<float> table(grid, rows, cols);
    for (int trial = 0; trial < 20; ++trial) {
      SummedAreaTable<float>::Rectangle area{below(rows + 1), below(cols + 1)};
      area.rows = below(rows + 1 - area.row);
      area.cols = below(cols + 1 - area.col);
      if (trial == 0) area = {0, 0, rows, cols};
      float sum = 0;
      for (std::int64_t k = 0; k < area.rows * area.cols; ++k) {
        sum += grid[(area.row + k / area.cols) * cols + area.col + k % area.cols];
      }
      EXPECT_EQ(table.sum(area), sum);
    }
    EXPECT_THROW(table.sum({1, 0, rows, cols}), Error);
  }
  EXPECT_THROW(SummedAreaTable<float>(std::vector<float>(5), 2, 3), Error);
}

TEST(SummedAreaTable, RefusesASumThatANanElsewhereHides) {
  const SummedAreaTable<double> table(std::vector<double>{1, NAN, 2, 3}, 2, 2);
  EXPECT_EQ(table.sum({0, 0, 2, 1}), 3);
  EXPECT_TRUE(std::isnan(table.sum({0, 0, 2, 2})));
  EXPECT_THROW(table.sum({1, 1, 1, 1}), Error);
}

TEST(RankList, FindsEachNodesPlaceInItsList) {
  const auto check = [](std::int64_t size) {
    for (const int spacing : {1, 50, 1'000'000}) {
      const Longs nodes = shuffled(size);
      const auto heads = random_flags(size, spacing);
      std::vector<std::int32_t> next(size, -1);
      Longs expected(size);
      for (std::int64_t k = 1; k < size; ++k) {
        if (heads[k] != 0) continue;
        next[nodes[k - 1]] = static_cast<std::int32_t>(nodes[k]);
        expected[nodes[k]] = expected[nodes[k - 1]] + 1;
      }
      EXPECT_TRUE(rank_list(next) == expected) << size;
    }
  };
  for_all_sizes(check, detail::tuning::kListGrain);
}

TEST(RankList, RefusesWhatIsNoList) {
  for (const Longs& next : {Longs{0}, {-1, 2, 1}, {2, 2, -1}, {1, 2, 1}, {1, 2}, {-2}}) {
    EXPECT_THROW(rank_list(next), Error);
  }
}

EulerTour walk_around(const Longs& parent) {
  const std::int64_t size = std::ssize(parent);
  std::vector<Longs> children(size + 1);
  for (std::int64_t node = size - 1; node >= 0; --node) children[parent[node] + 1].push_back(node);
  EulerTour tour{Longs(size), Longs(size), Longs(size), Longs(size)};
  std::int64_t entered = 0;
  std::int64_t left = 0;
  for (std::int64_t node = -1; left < size;) {
    if (Longs& unvisited = children[node + 1]; !unvisited.empty()) {
      node = unvisited.back();
      unvisited.pop_back();
      tour.depth[node] = entered - left;
      tour.preorder[node] = entered++;
    } else {
      tour.subtree_size[node] = entered - tour.preorder[node];
      tour.postorder[node] = left++;
      node = parent[node];
    }
  }
  return tour;
}

TEST(EulerTour, MatchesAWalkAroundDeepAndBushyForests) {
  for_all_sizes([](std::int64_t size) {
    for (const std::int64_t reach : {1, 4, 100'000}) {
      std::mt19937_64 random(size);
      const Longs nodes = shuffled(size);
      Longs parent(size);
      for (std::int64_t k = 0; k < size; ++k) {
        const std::int64_t above = k - 1 - static_cast<std::int64_t>(random() % reach);
        parent[nodes[k]] = above < 0 ? -1 : nodes[above];
      }
      const auto fields = [](const EulerTour& tour) {
        return std::tuple(tour.depth, tour.subtree_size, tour.preorder, tour.postorder);
      };
      EXPECT_TRUE(fields(euler_tour(parent)) == fields(walk_around(parent))) << size;
    }
  });
}

TEST(EulerTour, RefusesWhatIsNoForest) {
  for (const Longs& parent : {Longs{0}, {-1, 2, 1, 1}, {-1, 2}}) {
    EXPECT_THROW(euler_tour(parent), Error);
  }
}

}  // namespace
}  // namespace treadle::test
