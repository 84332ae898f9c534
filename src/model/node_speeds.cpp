#include "model/node_speeds.hpp"

#include <cmath>
#include <random>

#include "core/timing.hpp"
#include "model/tuning.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/matrix_access.hpp"

namespace treadle {
namespace detail {
namespace {

Csr<double> mesh_like(std::int64_t size) {
  return build_rows<double>({size, size, kCalibrationRowLength * size}, Team(1), [&] {
    return [size, random = std::minstd_rand()](std::int64_t i, RowWriter<double>& out) mutable {
      std::int64_t j = i - kCalibrationRowLength * kCalibrationMostGap / 4;
      for (int k = 0; k < kCalibrationRowLength; ++k) {
        j += 1 + static_cast<std::int64_t>(random() % kCalibrationMostGap);
        if (0 <= j && j < size) out.add(j, static_cast<double>(random()));
      }
    };
  });
}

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

}  // namespace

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

}  // namespace detail

Machine measure_machine(ThreadOptions options) {
  return {detail::measure_cores(detail::Team(options.threads).one_a_processor().size())};
}

}  // namespace treadle
