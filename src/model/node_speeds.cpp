#include "model/node_speeds.hpp"

#include <algorithm>
#include <array>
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

/// A product and a pass over memory, shared out among some cores.
class CoreLoad {
 public:
  explicit CoreLoad(int cores) : team_(cores), all_(cores) {
    const std::int64_t values = kCalibrationValues / cores;
    team_.for_each(cores, [&](std::int64_t core) {
      all_[core] = {Matrix<double>(mesh_like(kCalibrationRows / cores), {.threads = 1}),
                    Buffer<double>(values, 1), Buffer<double>(values, 0)};
    });
  }

  CoreSpeed speed(int runs) {
    const auto seconds_of = [&](const auto& work) {
      return median_seconds(runs, [&] {
        team_.for_each(team_.size(), [&](std::int64_t core) { work(all_[core]); });
      });
    };
    const double product_seconds =
        seconds_of([](Own& own) { product(own.a, own.x.data(), own.y.data()); });
    const double pass_seconds = seconds_of(
        [](Own& own) { std::ranges::transform(own.x, own.y, own.y.begin(), std::plus()); });
    return {MatrixAccess<double>::cycles(all_.front().a) / product_seconds,
            3 * static_cast<double>(all_.front().x.bytes()) / pass_seconds};
  }

 private:
  struct Own {
    Matrix<double> a{Csr<double>()};
    Buffer<double> x;
    Buffer<double> y;
  };

  Team team_;
  std::vector<Own> all_;
};

/// The speed of a machine drifts, so the busy cores take turns with one that is `alone`.
CoreSpeed speed_with(int cores, CoreLoad& alone, const CoreSpeed& speed_alone) {
  constexpr int kTurns = 7;
  CoreLoad busy(cores);
  std::array<CoreSpeed, kTurns> shares{};
  for (CoreSpeed& share : shares) {
    const CoreSpeed one = alone.speed(kCalibrationRuns / kTurns);
    const CoreSpeed each = busy.speed(kCalibrationRuns / kTurns);
    share = {each.product / one.product, each.memory / one.memory};
  }
  const auto median = [&](double CoreSpeed::* kind) {
    std::ranges::sort(shares, {}, kind);
    return shares[kTurns / 2].*kind * speed_alone.*kind;
  };
  return {median(&CoreSpeed::product), median(&CoreSpeed::memory)};
}

std::vector<CoreSpeed> measure_cores(int cores) {
  CoreLoad alone(1);
  std::vector<CoreSpeed> speeds{alone.speed(kCalibrationRuns)};
  for (int known = 1; known < cores; known = static_cast<int>(speeds.size())) {
    const int next = std::min(2 * known, cores);
    const CoreSpeed from = speeds.back();
    const CoreSpeed to = speed_with(next, alone, speeds.front());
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
