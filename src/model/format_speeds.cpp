#include "model/format_speeds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/timing.hpp"
#include "model/contention.hpp"
#include "model/tuning.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/matrix_access.hpp"
#include "sparse/plan.hpp"

namespace treadle::detail {
namespace {

std::vector<std::int32_t> shuffled_in_runs(std::int64_t count, std::int64_t run) {
  std::vector<std::int32_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  std::minstd_rand random;
  for (std::int64_t first = 0; first < count; first += run)
    std::shuffle(places.begin() + first, places.begin() + std::min(count, first + run), random);
  return places;
}

/// Nodes on a square grid, each joined to the eight around it.
struct NinePoints {
  int block;
  bool is_symmetric;
  std::int64_t run;  ///< the nodes are shuffled within runs of this length

  Csr<double> operator()(std::int64_t entries) const {
    const auto side = static_cast<std::int64_t>(std::sqrt(entries / 9) / block);
    const std::int64_t rows = side * side * block;
    Triplets<double> all{rows, rows, Buffer<std::int32_t>(9 * rows * block),
                         Buffer<std::int32_t>(9 * rows * block), Buffer<double>(9 * rows * block)};
    const std::vector<std::int32_t> places = shuffled_in_runs(side * side, run);
    const auto row_of = [&](std::int64_t node, std::int64_t unknown) {
      return static_cast<std::int32_t>(places[(node + side * side) % (side * side)] * block +
                                       unknown);
    };
    for (std::int64_t k = 0; k < 9 * rows * block; ++k) {
      const auto [pair, within] = std::div(k, std::int64_t{block} * block);
      const auto [node, point] = std::div(pair, std::int64_t{9});
      const std::int32_t i = all.row_indices[k] = row_of(node, within / block);
      const std::int32_t j = all.column_indices[k] =
          row_of(node + (point / 3 - 1) * side + point % 3 - 1, within % block);
      all.values[k] = i + (is_symmetric ? 1.0 : 1.5) * j;
    }
    return assemble(std::move(all), Team(1));
  }
};

/// Rows of a few entries each, at random gaps of up to `most_gap` around the diagonal.
Csr<double> with_gaps(std::int64_t size, std::int64_t most_gap) {
  return build_rows<double>({size, size, kCalibrationRowLength * size}, Team(1), [&] {
    return [=, random = std::minstd_rand()](std::int64_t i, RowWriter<double>& out) mutable {
      std::int64_t j =
          std::max<std::int64_t>(-1, std::min(i - kCalibrationRowLength * most_gap / 4,
                                              size - kCalibrationRowLength * most_gap / 2));
      for (int k = 0; k < kCalibrationRowLength; ++k) {
        j += 1 + static_cast<std::int64_t>(random() % most_gap);
        if (j < size) out.add(j, static_cast<double>(random()));
      }
    };
  });
}

/// Records the speed of whichever format `a` gets.
void time_format(const Csr<double>& a, std::int64_t expected_products, bool is_cached,
                 double typical, decltype(Machine::formats)& speeds) {
  const Plan<double> plan = make_plan(rows_of(a), expected_products, Team(1));
  const Matrix<double> matrix(a, {.threads = 1, .expected_products = expected_products});
  const Buffer<double> x(a.cols(), 1);
  Buffer<double> y(a.rows());
  const double seconds = median_seconds(is_cached ? kCalibrationRuns : kFormatRuns,
                                        [&] { product(matrix, x.data(), y.data()); });
  FormatSpeed& speed = speeds[std::string(family_of(plan.name))];
  if (is_cached) speed.cached = plan.cached_cycles / seconds / typical;
  if (!is_cached) speed.streamed = plan.streamed_cycles / seconds / typical;
}

}  // namespace

Csr<double> mesh_like(std::int64_t rows) {
  return with_gaps(rows, kCalibrationMostGap);
}

decltype(Machine::formats) measure_formats(double typical) {
  decltype(Machine::formats) speeds;
  for (const std::int64_t entries : {kCachedEntries, kStreamedEntries}) {
    const auto time = [&](const Csr<double>& a, std::int64_t expected_products = 0) {
      time_format(a, expected_products, entries == kCachedEntries, typical, speeds);
    };
    const std::int64_t rows = entries / kCalibrationRowLength;
    time(with_gaps(rows, 2 * rows / kCalibrationRowLength));
    time(NinePoints{1, true, entries}(entries));
    for (const bool is_symmetric : {false, true}) {
      time(NinePoints{1, is_symmetric, 1}(entries));
      time(NinePoints{3, is_symmetric, 64}(entries));
    }
    const Csr<double> mesh = mesh_like(rows);
    time(mesh);
    time(mesh, 1);
  }
  return speeds;
}

}  // namespace treadle::detail
