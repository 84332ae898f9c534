#include "model/node_speeds.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "core/timing.hpp"
#include "model/format_speeds.hpp"
#include "model/tuning.hpp"
#include "sparse/matrix_access.hpp"

namespace treadle {
namespace detail {
namespace {

CoreSpeed speed_with(int threads) {
  struct Own {
    Matrix<double> a{Csr<double>()};
    Buffer<double> x;
    Buffer<double> y;
  };
  const Team team(threads);
  const std::int64_t values = kCalibrationValues / threads;
  std::vector<Own> all(threads);
  const auto seconds_of = [&](int runs, const auto& work) {
    return median_seconds(runs,
                          [&] { team.for_each(threads, [&](std::int64_t t) { work(all[t]); }); });
  };
  seconds_of(1, [&](Own& own) {
    own = {Matrix<double>(mesh_like(kCalibrationRows / threads), {.threads = 1}),
           Buffer<double>(values, 1), Buffer<double>(values, 0)};
  });
  const double product_seconds =
      seconds_of(kCalibrationRuns, [](Own& own) { product(own.a, own.x.data(), own.y.data()); });
  const double pass_seconds = seconds_of(kCalibrationRuns, [&](Own& own) {
    std::ranges::transform(own.x, own.y, own.y.begin(), std::plus());
  });
  return {MatrixAccess<double>::cycles(all.front().a) / product_seconds,
          3 * static_cast<double>(all.front().x.bytes()) / pass_seconds};
}

std::vector<CoreSpeed> measure_cores(int cores) {
  std::vector<CoreSpeed> speeds{speed_with(1)};
  for (int known = 1; known < cores; known = static_cast<int>(speeds.size())) {
    const int next = std::min(2 * known, cores);
    const CoreSpeed from = speeds.back();
    const CoreSpeed to = speed_with(next);
    for (int count = known + 1; count <= next; ++count) {
      const double share = static_cast<double>(count - known) / (next - known);
      speeds.push_back(
          {std::lerp(from.product, to.product, share), std::lerp(from.memory, to.memory, share)});
    }
  }
  return speeds;
}

/// The size at which reading takes halfway between its time in cache and its time from memory.
double measure_cache() {
  const Buffer<std::uint64_t> data(kMostCacheBytes / sizeof(std::uint64_t), 1);
  const auto seconds_a_byte = [&](std::int64_t bytes) {
    volatile std::uint64_t sum = 0;
    const std::span<const std::uint64_t> words(data.data(), bytes / sizeof(std::uint64_t));
    const auto read = [&] { sum = std::reduce(words.begin(), words.end()); };
    return median_seconds(kFormatRuns, read) / static_cast<double>(bytes);
  };
  const double halfway = (seconds_a_byte(kLeastCacheBytes) + seconds_a_byte(kMostCacheBytes)) / 2;
  std::int64_t bytes = kLeastCacheBytes;
  while (4 * bytes < kMostCacheBytes && seconds_a_byte(2 * bytes) < halfway) bytes *= 2;
  return std::numbers::sqrt2 * static_cast<double>(bytes);
}

}  // namespace

Machine measure_node(int cores) {
  Machine machine{.cores = measure_cores(cores), .cache_bytes = measure_cache()};
  machine.formats = measure_formats(machine.cores.front().product);
  return machine;
}

}  // namespace detail

Machine measure_machine(ThreadOptions options) {
  return detail::measure_node(detail::Team(options.threads).one_a_processor().size());
}

}  // namespace treadle
