// What is built on scans, against std::stable_sort and plain loops.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include <treadle/treadle.hpp>

#include "harness/table.hpp"
#include "peers/scans.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

constexpr std::int64_t kElements = 1 << 23;

void require(bool right, const std::string& what) {
  if (!right) throw std::runtime_error(what + " is wrong");
}

template <class Ours, class Loop>
void add_race(Table& table, const std::string& name, int rounds, const Ours& ours,
              const Loop& loop) {
  const auto timed = [](const auto& work) {
    return [&] { return take_turn([&](auto calls) { return seconds_of(work, calls); }); };
  };
  const auto seconds = race({{"Treadle", timed(ours)}, {"loop", timed(loop)}}, rounds);
  table.add(name, {{"Treadle", 1e3 * seconds.at("Treadle")},
                   {"loop", 1e3 * seconds.at("loop")},
                   {"speed-up", seconds.at("loop") / seconds.at("Treadle")}});
}

void add_recurrence_and_compaction(Table& table, const Settings& settings) {
  std::mt19937_64 random(1);
  std::vector<double> a(kElements);
  std::vector<double> b(kElements);
  std::vector<std::uint8_t> keep(kElements);
  for (std::int64_t i = 0; i < kElements; ++i) {
    a[i] = std::uniform_real_distribution(0.9, 1.0)(random);
    b[i] = std::uniform_real_distribution(1.0, 2.0)(random);
    keep[i] = random() % 2;
  }
  std::vector<double> ours(kElements);
  std::vector<double> plain(kElements);
  add_race(
      table, "recurrence", settings.rounds,
      [&] { treadle::linear_recurrence(a, b, ours, 0, {settings.threads}); },
      [&] {
        double y = 0;
        for (std::int64_t i = 0; i < kElements; ++i) plain[i] = y = a[i] * y + b[i];
      });
  require(
      std::ranges::equal(ours, plain, [](double x, double y) { return std::abs(x - y) < 1e-10; }),
      "the recurrence");
  plain = ours;
  add_race(
      table, "compaction", settings.rounds,
      [&] { treadle::compact(keep, a, ours, {settings.threads}); },
      [&] {
        for (std::int64_t i = 0, k = 0; i < kElements; ++i) {
          if (keep[i] != 0) plain[k++] = a[i];
        }
      });
  require(ours == plain, "the compaction");
}

void add_list_ranking(Table& table, const Settings& settings) {
  std::vector<std::int32_t> nodes(kElements);
  std::iota(nodes.begin(), nodes.end(), 0);
  std::ranges::shuffle(nodes, std::mt19937_64(1));
  std::vector<std::int32_t> next(kElements, -1);
  for (std::int64_t k = 1; k < kElements; ++k) next[nodes[k - 1]] = nodes[k];
  std::vector<std::int64_t> ours;
  std::vector<std::int64_t> plain(kElements);
  add_race(
      table, "list ranking", settings.rounds,
      [&] { ours = treadle::rank_list(next, {settings.threads}); },
      [&] {
        for (std::int32_t node = nodes[0], rank = 0; node >= 0; node = next[node])
          plain[node] = rank++;
      });
  require(ours == plain, "the list ranking");
}

}  // namespace

void sort(const Settings& settings) {
  fmt::print("Milliseconds a stable sort of 2^26 pairs of uint32, with random keys\n");
  constexpr std::uint32_t kPairs = 1 << 26;
  std::vector<Pair> pairs(kPairs);
  std::vector<std::uint32_t> keys(kPairs);
  std::vector<std::uint32_t> values(kPairs);
  bool has_threads = false;
  const auto by_radix = [&] {
    std::ranges::generate(keys, std::mt19937(1));
    std::iota(values.begin(), values.end(), 0);
    return seconds_of([&] { treadle::radix_sort(keys, values, {settings.threads}); });
  };
  const auto by_merging = [&] {
    std::mt19937 random(1);
    for (std::uint32_t i = 0; i < kPairs; ++i) pairs[i] = {static_cast<std::uint32_t>(random()), i};
    return seconds_of([&] { has_threads = stable_sort_by_key(pairs, settings.threads); });
  };
  const auto seconds = race({{"Treadle", by_radix}, {"std", by_merging}}, settings.rounds);
  require(std::ranges::equal(pairs, keys, {}, &Pair::key) &&
              std::ranges::equal(pairs, values, {}, &Pair::value),
          "the sort");

  std::vector<Cell> row{{"Treadle", 1e3 * seconds.at("Treadle")}, {"stable_sort par", "absent"}};
  if (has_threads) {
    row.back().value = 1e3 * seconds.at("std");
    row.push_back({"speed-up", seconds.at("std") / seconds.at("Treadle")});
  }
  Table table("work");
  table.add("radix sort", row);
  table.conclude("speed-up", "sort, speed-up over std::stable_sort", {.each_at_least = 3});
}

void uses(const Settings& settings) {
  fmt::print("Milliseconds for 2^23 elements\n");
  Table table("work");
  add_recurrence_and_compaction(table, settings);
  add_list_ranking(table, settings);
  table.conclude("speed-up", "built on scans, speed-up over the plain loop");
}

}  // namespace bench
