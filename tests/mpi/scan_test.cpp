#include <gmock/gmock.h>

#include <numeric>
#include <stdexcept>

#include "mpi/world.hpp"
#include "solve/systems.hpp"

namespace treadle::test {
namespace {

using Algorithm = mpi::ElementScanAlgorithm;

/// x -> a x + b modulo 2^32. Composition does not commute.
struct Affine {
  std::uint32_t a;
  std::uint32_t b;
  bool operator==(const Affine&) const = default;
};

constexpr auto kThen = [](const Affine& f, const Affine& g) {
  return Affine{g.a * f.a, g.a * f.b + g.b};
};

std::vector<Affine> maps_of(std::int64_t size, std::uint32_t seed) {
  std::vector<Affine> maps(size);
  for (Affine& map : maps) {
    seed = 69069 * seed + 1;
    map = {seed | 1, seed >> 7};
  }
  return maps;
}

TEST(SpreadScan, MatchesTheSerialOne) {
  for (const std::int64_t size : {0, 1, 5, 1000}) {
    const std::vector<Affine> all = maps_of(size, 1);
    const auto [begin, end] = uneven_share(size);
    const auto own_part = [&, first = begin, last = end](const std::vector<Affine>& whole) {
      return std::vector(whole.begin() + first, whole.begin() + last);
    };
    std::vector<Affine> expected(size);
    std::vector<Affine> out(end - begin);
    std::partial_sum(all.begin(), all.end(), expected.begin(), kThen);
    mpi::inclusive_scan(MPI_COMM_WORLD, own_part(all), out, kThen);
    EXPECT_TRUE(out == own_part(expected)) << size;

    std::exclusive_scan(all.begin(), all.end(), expected.begin(), Affine{3, 4}, kThen);
    out = own_part(all);
    mpi::exclusive_scan(MPI_COMM_WORLD, out, out, Affine{3, 4}, kThen);
    EXPECT_TRUE(out == own_part(expected)) << size;
  }
}

TEST(SpreadScan, SumsInTheTypeOfTheOutput) {
  std::array<std::int64_t, 2> out{};
  mpi::inclusive_scan(MPI_COMM_WORLD, std::array{2'000'000'000, 2'000'000'000}, out);
  EXPECT_EQ(out[1], 4'000'000'000 * (own_rank() + 1));
}

TEST(SpreadScan, AProductOverflowsOnlyIfARunningOneDoes) {
  // Each rank's own product is beyond the range of double, upwards and downwards in turn.
  const double factor = own_rank() % 2 == 1 ? 0x1p900 : 0x1p-900;
  std::vector<double> values(own_rank() == 0 ? 1 : 2, factor);
  mpi::inclusive_scan(MPI_COMM_WORLD, values, values, std::multiplies());
  EXPECT_EQ(values.back(), factor);
}

void expect_element_scans(std::int64_t size, const mpi::ElementScanOptions& options) {
  const Affine first{3, 9};
  std::vector<Affine> before(size, first);
  std::vector<Affine> through = maps_of(size, 0);
  for (int rank = 1; rank <= own_rank(); ++rank) {
    std::ranges::transform(before, maps_of(size, rank - 1), before.begin(), kThen);
    std::ranges::transform(through, maps_of(size, rank), through.begin(), kThen);
  }
  const std::vector<Affine> in = maps_of(size, own_rank());
  std::vector<Affine> out(size);
  mpi::inclusive_element_scan(MPI_COMM_WORLD, in, out, kThen, options);
  EXPECT_TRUE(out == through);
  out = in;
  mpi::exclusive_element_scan(MPI_COMM_WORLD, out, out, first, kThen, options);
  EXPECT_TRUE(out == before);
}

TEST(ElementScan, MatchesTheSerialOneByEitherAlgorithm) {
  for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::hypercube, Algorithm::tree}) {
    // The last two have packets too large for MPI to buffer.
    for (const auto& [size, packets] :
         {std::pair(0, 0), {1, 5}, {100, 7}, {40'000, 0}, {40'000, 1}}) {
      SCOPED_TRACE(testing::Message()
                   << static_cast<int>(algorithm) << ' ' << size << ' ' << packets);
      expect_element_scans(size, {.algorithm = algorithm, .packets = packets});
    }
  }
}

TEST(ElementScan, ThrowsOneRanksErrorOnAll) {
  const bool is_last = own_rank() == rank_count() - 1;
  std::vector<int> in(10);
  std::vector<int> out(is_last ? 9 : 10);
  const auto culprit = testing::StartsWith(blame_of_last() + "the output");
  EXPECT_THAT(refusal_of([&] { mpi::inclusive_element_scan(MPI_COMM_WORLD, in, out); }), culprit);
  EXPECT_THAT(refusal_of([&] { mpi::inclusive_scan(MPI_COMM_WORLD, in, out); }), culprit);
  if (rank_count() == 1) return;

  EXPECT_THAT(
      refusal_of([&] { mpi::inclusive_element_scan(MPI_COMM_WORLD, out, out); }),
      testing::HasSubstr("the length must be the same on every rank, but runs from 9 to 10"));
  const auto failing = [](int a, int b) {
    return own_rank() == 1 ? throw std::range_error("too large") : a + b;
  };
  for (const Algorithm algorithm : {Algorithm::hypercube, Algorithm::tree}) {
    EXPECT_EQ(refusal_of([&] {
                mpi::inclusive_element_scan(MPI_COMM_WORLD, in, in, failing, {algorithm, 3});
              }),
              "on rank 1: too large");
  }
}

}  // namespace
}  // namespace treadle::test
