#include "comm/partition.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace treadle::detail {

Partition Partition::of_sizes(std::span<const std::int64_t> sizes) {
  Partition made;
  std::inclusive_scan(sizes.begin(), sizes.end(), std::back_inserter(made.bounds_));
  return made;
}

int Partition::ranks_with_rows() const {
  int count = 0;
  for (int rank = 0; rank + 1 < std::ssize(bounds_); ++rank) count += size(rank) > 0 ? 1 : 0;
  return count;
}

Partition Partition::even(std::int64_t size, int ranks) {
  std::vector<std::int64_t> sizes(ranks, size / ranks);
  std::fill_n(sizes.begin(), size % ranks, size / ranks + 1);
  return of_sizes(sizes);
}

Partition Partition::balanced(std::int64_t size, std::span<const double> weights, std::int64_t run,
                              int ranks) {
  std::vector<double> before(weights.size());
  std::exclusive_scan(weights.begin(), weights.end(), before.begin(), 0.0);
  const double total = std::reduce(weights.begin(), weights.end());
  std::vector<std::int64_t> sizes(ranks);
  for (std::int64_t i = 0; i < std::ssize(weights); ++i) {
    const int rank = total > 0 ? static_cast<int>(ranks * before[i] / total) : 0;
    sizes[std::min(rank, ranks - 1)] += std::min(run, size - i * run);
  }
  return of_sizes(sizes);
}

Partition Partition::cyclic(std::int64_t size, int ranks) {
  Partition made = even(size, ranks);
  made.cycle_ = ranks;
  return made;
}

Partition Partition::listed(std::span<const int> owners, int ranks) {
  std::vector<std::int64_t> counts(ranks);
  for (const int owner : owners) ++counts[owner];
  Partition made = of_sizes(counts);
  std::vector<std::int64_t> next = made.bounds_;
  Permutation order{Buffer<std::int32_t>(made.total()), Buffer<std::int32_t>(made.total())};
  for (std::int32_t i = 0; i < made.total(); ++i) {
    order.global[i] = static_cast<std::int32_t>(next[owners[i]]++);
    order.natural[order.global[i]] = i;
  }
  made.order_ = std::make_shared<Permutation>(std::move(order));
  return made;
}

}  // namespace treadle::detail
