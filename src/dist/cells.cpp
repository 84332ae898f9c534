#include "dist/cells.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/hash.hpp"
#include "dist/numbering.hpp"
#include "dist/tuning.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

constexpr std::int64_t kFree = -1;

/// The share of the rows that are seeds by this round, unless a cell has reached them.
double sown_share(int round, std::int64_t size) {
  const double doublings = std::max(0, round - tuning::kRoundsOfFirstSeeds);
  return std::exp2(doublings / tuning::kRoundsPerDoubling) / static_cast<double>(size);
}

/// The seed of each row's cell, by its global index.
Buffer<std::int64_t> spread_seeds(const Pattern& a, const IndexMap& columns, std::int64_t size,
                                  Buffer<std::uint8_t>& rounds) {
  Buffer<std::int64_t> seeds(a.rows, kFree);
  Buffer<std::int64_t> offered(a.cols, kFree);  // to the neighbours of each column
  std::vector<std::int32_t> free(a.rows);
  std::iota(free.begin(), free.end(), 0);
  HaloExchange<std::int64_t> exchange(columns.comm(), columns.halo());
  for (int round = 0; columns.comm().any(!free.empty()); ++round) {
    const double sown = 0x1p64 * sown_share(round, size);
    for (const std::int32_t i : free) {
      const auto neighbours = a.columns_of(i);
      const auto first =
          std::ranges::find_if(neighbours, [&](auto j) { return offered[j] != kFree; });
      if (first != neighbours.end()) {
        seeds[i] = offered[*first];
      } else if (static_cast<double>(mixed(columns.to_global(i) + 1)) <= sown) {
        seeds[i] = columns.to_global(i);
      }
    }
    std::erase_if(free, [&](std::int32_t i) {
      rounds[i] = static_cast<std::uint8_t>(round);
      // A hub would draw in rows from all over the mesh.
      if (a.length(i) < tuning::kHubLength) offered[i] = seeds[i];
      return seeds[i] != kFree;
    });
    exchange.start_forward(offered.data(), offered.data() + a.rows);
    exchange.finish_forward();
  }
  return seeds;
}

}  // namespace

GrownCells grow_cells(const Pattern& a, const IndexMap& columns, std::int64_t size,
                      const Team& team) {
  Buffer<std::uint8_t> rounds(a.rows);
  const Buffer<std::int64_t> seeds = spread_seeds(a, columns, size, rounds);
  Buffer<std::int64_t> numbers(a.rows);  // of the cell that a row has begun
  std::int64_t count = 0;
  for (std::int64_t i = 0; i < a.rows; ++i) {
    numbers[i] = count;
    count += seeds[i] == columns.to_global(i) ? 1 : 0;
  }
  const IndexMap map = columns.resized(count);
  for (std::int64_t& number : numbers) number += map.first();
  return {map, values_at(columns, numbers.data(), seeds, team), std::move(rounds)};
}

}  // namespace treadle::detail
