#include "sparse/csr/block_size.hpp"

#include <algorithm>
#include <vector>

#include "sparse/formats/candidate.hpp"
#include "sparse/formats/nodes.hpp"

namespace treadle::detail {
namespace {

// A scalar stencil fills half of its 2 x 2 blocks, and a system that drops its zeros about 3/4.
constexpr double kLeastFill = 0.7;
// Where blocks of 6 are full, so are those of 2 and 3, which must not win by a hair.
constexpr double kSmallerBlockHandicap = 0.05;
constexpr std::int64_t kSampledNodes = 128;

double block_fill(const Pattern& a, int size) {
  const std::int64_t nodes = a.rows / size;
  const std::int64_t samples = std::min(kSampledNodes, nodes);
  double entries = 0;
  double places = 0;
  for (std::int64_t s = 0; s < samples; ++s) {
    const std::int64_t first = size * sample_at(s, samples, nodes);
    std::vector<std::int32_t> met(a.columns + a.offsets[first],
                                  a.columns + a.offsets[first + size]);
    entries += static_cast<double>(met.size());
    for (std::int32_t& column : met) column /= size;
    std::ranges::sort(met);
    const auto blocks = std::ssize(met) - std::ssize(std::ranges::unique(met));
    places += static_cast<double>(size * size * blocks);
  }
  return places == 0 ? 0 : entries / places;
}

}  // namespace

int block_size_of(const Pattern& a) {
  int best = 1;
  double to_beat = kLeastFill;
  for (int size = kMaxBlockSize; size > 1; --size) {
    const double fill = a.rows % size == 0 ? block_fill(a, size) : 0;
    if (fill < to_beat) continue;
    best = size;
    to_beat = fill + kSmallerBlockHandicap;
  }
  return best;
}

}  // namespace treadle::detail
