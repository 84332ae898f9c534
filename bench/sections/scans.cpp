// Sum scans against the standard library, oneTBB, the GNU parallel mode and a copy.
#include "peers/scans.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <limits>
#include <random>

#include <treadle/core/buffer.hpp>
#include <treadle/scan/scan.hpp>
#include <treadle/scan/segmented.hpp>

#include "harness/table.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

using treadle::ScanAlgorithm;
using Seconds = std::map<std::string, double>;

constexpr std::int64_t kLargeBytes = 512 << 20;
constexpr std::array kPeers{"loop", "std", "par_unseq", "TBB", "GNU"};

/// Races passes over the same arrays, and checks what each leaves. The values are whole and their
/// totals small, so that every order of summation is exact.
template <class T>
Seconds race_passes(const std::vector<Pass<T>>& passes, std::int64_t size, int rounds,
                    const std::uint8_t* heads = nullptr) {
  treadle::Buffer<T> in(size);
  treadle::Buffer<T> out(size);
  std::minstd_rand random(1);
  for (T& value : in) value = static_cast<T>(static_cast<int>(random() % 7) - 3);

  std::vector<Contender> contenders;
  contenders.reserve(passes.size());
  for (const Pass<T>& each : passes) {
    const auto turn = [&] {
      std::ranges::fill(out, T{77});
      const double seconds = take_turn([&](auto calls) { return each.time(in, out, calls); });
      const bool copies = each.name == "copy";
      T sum = 0;
      for (std::int64_t i = 0; i < size; ++i) {
        sum = in[i] + (copies || (heads && heads[i] != 0) ? 0 : sum);
        if (out[i] != sum) throw std::runtime_error(fmt::format("{} is wrong at {}", each.name, i));
      }
      return seconds;
    };
    contenders.push_back({each.name, turn});
  }
  return race(contenders, rounds);
}

template <class T>
Pass<T> treadle_scan(std::string name, treadle::ScanOptions options) {
  return pass<T>(std::move(name),
                 [=](auto in, auto out) { treadle::inclusive_scan(in, out, {}, options); });
}

/// Adds each peer's time, and returns the fastest.
double add_peers(std::vector<Cell>& row, const Seconds& seconds, double units_a_second) {
  double fastest = std::numeric_limits<double>::infinity();
  for (const char* peer : kPeers) {
    row.push_back({peer, "absent"});
    if (!seconds.contains(peer)) continue;
    row.back().value = seconds.at(peer) * units_a_second;
    fastest = std::min(fastest, seconds.at(peer));
  }
  return fastest;
}

template <class Visit>
void for_each_type(const Visit& visit) {
  visit(std::uint32_t{}, "uint32");
  visit(std::uint64_t{}, "uint64");
  visit(float{}, "float");
  visit(double{}, "double");
}

/// From `least` elements up. Notes the speed-up on `uint32` under each size.
Table race_sizes(const Settings& settings, int least) {
  fmt::print("Nanoseconds an element of a sum scan\n");
  Table table("type and size");
  for_each_type([&]<class T>(T, const std::string& type) {
    std::vector passes = peer_scans<T>(settings.threads);
    passes.push_back(treadle_scan<T>("Treadle", {settings.threads}));
    for (const int size :
         {16, 23, 32, 39, 47, 64, 100, 1000, 4096, 16'385, 65'536, 300'000, 2'000'000}) {
      if (size < least) continue;
      const Seconds seconds = race_passes(passes, size, settings.rounds);
      const double ours = seconds.at("Treadle");
      std::vector<Cell> row{{"Treadle", ours * 1e9 / size}};
      const double speed_up = add_peers(row, seconds, 1e9 / size) / ours;
      row.insert(row.end(), {{"speed-up", speed_up}, {"over loop", seconds.at("loop") / ours}});
      const std::string name = fmt::format("{} x {}", type, size);
      table.add(name, row);
      if (type == "uint32") table.note(name, std::to_string(size), speed_up);
    }
  });
  table.conclude("over loop", "scan, speed-up over the plain loop", {.each_at_least = 0.9});
  return table;
}

}  // namespace

void scan(const Settings& settings) {
  fmt::print("Milliseconds a sum scan of 512 MiB\n");
  Table table("type");
  for_each_type([&]<class T>(T, const std::string& type) {
    std::vector passes = peer_scans<T>(settings.threads);
    std::ranges::move(copies<T>(settings.threads), std::back_inserter(passes));
    const std::array<std::pair<const char*, ScanAlgorithm>, 4> ours{
        {{"Treadle", ScanAlgorithm::single_pass},
         {"two-level", ScanAlgorithm::two_level},
         {"work-efficient", ScanAlgorithm::work_efficient},
         {"Hillis-Steele", ScanAlgorithm::hillis_steele}}};
    for (const auto& [name, algorithm] : ours) {
      passes.push_back(treadle_scan<T>(name, {settings.threads, algorithm}));
    }
    const Seconds seconds = race_passes(passes, kLargeBytes / sizeof(T), settings.rounds);

    std::vector<Cell> row{{"copy", 1e3 * seconds.at("copy")}};
    for (const auto& own : ours) row.push_back({own.first, 1e3 * seconds.at(own.first)});
    const double speed_up = add_peers(row, seconds, 1e3) / seconds.at("Treadle");
    const double share = 100 * seconds.at("copy") / seconds.at("Treadle");
    row.insert(row.end(), {{"speed-up", speed_up}, {"% of copy", share}});
    table.add(type, row);
    table.note(type, std::integral<T> ? "integers" : "reals", share);
    if (type == "uint32") table.note(type, "uint32", speed_up);
  });
  table.conclude("integers", "scan of integers, percent of a copy's speed", {.each_at_least = 80});
  table.conclude("reals", "scan of reals, percent of a copy's speed", {.each_at_least = 60});
  table.conclude("uint32", "scan, speed-up over the fastest peer", {.each_at_least = 2});
}

void sizes(const Settings& settings) {
  const Table table = race_sizes(settings, 16);
  for (const char* size : {"4096", "65536"}) {
    table.conclude(size, "scan in cache, speed-up over the fastest peer", {.each_at_least = 3});
  }
}

void sizes_on_avx2(const Settings& settings) {
  if ((hwy::SupportedTargets() & HWY_AVX2) == 0) {
    fmt::print("AVX2 is absent.\n");
    return;
  }
  hwy::SetSupportedTargetsForTest(HWY_AVX2);
  race_sizes(settings, 32)
      .conclude("4096", "scan in cache, speed-up over the fastest peer", {.each_at_least = 2.5});
}

void segments(const Settings& settings) {
  fmt::print("Milliseconds a segmented sum of 2^24 elements, by the lengths of its segments\n");
  constexpr std::int64_t kSize = 1 << 24;
  Table table("type and lengths");
  for_each_type([&]<class T>(T, const std::string& type) {
    for (const int longest : {1, 10, 100, 1000}) {
      treadle::Buffer<std::uint8_t> heads(kSize, 0);
      std::minstd_rand random(1);
      for (std::size_t i = 0; i < kSize; i += 1 + random() % longest) heads[i] = 1;
      std::vector passes = segmented_loops<T>(heads.data());
      passes.push_back(pass<T>("Treadle", [&](auto in, auto out) {
        treadle::inclusive_scan_by_flag(heads, in, out, {}, {settings.threads});
      }));
      const Seconds seconds = race_passes(passes, kSize, settings.rounds, heads.data());
      table.add(fmt::format("{} 1-{}", type, longest),
                {{"Treadle", 1e3 * seconds.at("Treadle")},
                 {"loop", 1e3 * seconds.at("loop")},
                 {"speed-up", seconds.at("loop") / seconds.at("Treadle")}});
    }
  });
  table.conclude("speed-up", "segmented sum, speed-up over the plain loop", {.each_at_least = 2});
}

}  // namespace bench
