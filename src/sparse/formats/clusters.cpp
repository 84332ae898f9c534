#include "sparse/formats/clusters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "core/pool.hpp"
#include "sparse/formats/cluster_kernel.hpp"
#include "sparse/formats/cluster_layout.hpp"
#include "sparse/formats/entries.hpp"
#include "sparse/ordering/graph_growing.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

PartLimits cluster_limits(const Pattern& a) {
  return {.rows = tuning::kMaxClusterRows,
          .entries = std::max(a.nonzeros() / tuning::kMinClusters, tuning::kMinClusterEntries),
          .columns = kMaxClusterColumns};
}

/// Whichever pairs more of a sample of the entries.
template <Scalar T>
Pairing likelier_pairing(const Rows<T>& a) {
  std::int64_t lead = 0;
  const std::int64_t samples = kIsComplex<T> ? std::min(tuning::kPairingSamples, a.rows) : 0;
  for (std::int64_t s = 0; s < samples; ++s) {
    const std::int64_t i = sample_at(s, samples, a.rows);
    for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      const T other = a.columns[k] == i ? T{} : value_at(a, a.columns[k], i);
      lead += int{same_bits(other, conjugate(a.values[k]))} - int{same_bits(other, a.values[k])};
    }
  }
  return lead > 0 ? Pairing::hermitian : Pairing::symmetric;
}

template <Scalar T>
class Clusters final : public Format<T> {
 public:
  Clusters(const Rows<T>& a, const Team& team) : rows_(a.rows) {
    GraphGrower grower(a, cluster_limits(a));
    for (auto rows = grower.grow(); !rows.empty(); rows = grower.grow()) {
      clusters_.push_back({{.own_rows = std::ssize(rows), .globals = std::move(rows)}});
    }
    team.for_each(count(),
                  [&](std::int64_t c) { std::ranges::sort(clusters_[c].pattern.globals); });
    // Room for a matrix without pairs. The pages that pairs save are never touched.
    columns_ = Buffer<std::uint16_t>(a.nonzeros());
    values_ = Buffer<T>(columns_.size());
    store(a, team);
    first_bytes_ = bytes();
  }

  Wide<T> multiply(const Operands<T>& operands, const Team& team) const override {
    return sum_over_parts(count(), operands, team,
                          [this, lane = as_lane(operands)](std::int64_t c) {
                            return multiply_cluster(clusters_[c], lane);
                          });
  }

  void multiply_block(const VectorBlock<T>& block, const Team& team) const override {
    team.for_each(count(), [&](std::int64_t c) {
      block.for_lanes([&](const auto& lanes) { multiply_cluster(clusters_[c], lanes); });
    });
  }

  // Only the clusters' rows are kept, since rounding breaks other pairs in each assembly.
  bool update_values(const Rows<T>& a, const Team& team) override {
    return fits_clusters(a, team) && store(a, team) &&
           static_cast<double>(bytes()) <=
               tuning::kMaxFormatGrowth * static_cast<double>(first_bytes_);
  }

  Csr<T> to_csr(const Team& team) const override {
    return csr_from_entries<T>(rows_, rows_, count(), team, [&](std::int64_t c, const auto& emit) {
      const ClusterPattern& pattern = clusters_[c].pattern;
      pattern.for_rows([&](ClusterGroup group, int local, std::int64_t first, std::int64_t stride) {
        const std::int32_t i = pattern.globals[local];
        for (std::int64_t k = 0; k < group.length; ++k) {
          const std::int64_t at = clusters_[c].first_entry + first + k * stride;
          const std::int32_t j = pattern.globals[columns_[at]];
          const T image = mirror_image(values_[at], pairing_);
          emit(i, j, group.of_pairs && i == j ? values_[at] + image : values_[at]);
          if (group.of_pairs && i != j) emit(j, i, image);
        }
      });
    });
  }

  std::int64_t bytes() const override {
    std::int64_t total = 0;
    for (const Cluster& cluster : clusters_) total += cluster.pattern.bytes(sizeof(T));
    return total;
  }

 private:
  struct Cluster {
    ClusterPattern pattern;
    std::int64_t first_entry = 0;
  };

  std::int64_t count() const { return std::ssize(clusters_); }

  /// False if a cluster reads too many columns. Clusters take their places as they are done.
  bool store(const Rows<T>& a, const Team& team) {
    pairing_ = likelier_pairing(a);
    std::atomic<std::int64_t> placed = 0;
    return team.all_of(count(), [&](std::int64_t c) {
      auto& [pattern, first_entry] = clusters_[c];
      const ClusterLayout<T> layout(a, pattern.own(), pairing_);
      if (!layout.fits()) return false;
      pattern = layout.pattern();
      first_entry = placed.fetch_add(pattern.stored());
      layout.store(columns_.data() + first_entry, values_.data() + first_entry);
      return true;
    });
  }

  template <int K>
  Wide<T> multiply_cluster(const Cluster& cluster, const LaneOperands<T, K>& operands) const {
    auto cells = cells_.borrow(ClusterProduct<T, K>::kCell * std::ssize(cluster.pattern.globals));
    return ClusterProduct<T, K>(cluster.pattern, columns_.data() + cluster.first_entry,
                                values_.data() + cluster.first_entry, pairing_, operands,
                                cells.data())
        .run();
  }

  std::int64_t rows_;
  Pairing pairing_ = Pairing::symmetric;
  std::vector<Cluster> clusters_;
  Buffer<std::uint16_t> columns_;
  Buffer<T> values_;
  std::int64_t first_bytes_ = 0;
  Pool<T> cells_;
};

/// The totals of some clusters that are grown here and there.
struct ClusterSample {
  double entries = 0;
  double singles = 0;
  double bytes = 0;
  double cycles = 0;
};

template <Scalar T>
ClusterSample sample_clusters(const Rows<T>& a, const Team& team) {
  GraphGrower grower(a, cluster_limits(a));
  std::array<std::vector<std::int32_t>, tuning::kClusterSamples> samples;
  for (std::int64_t s = 0; s < std::ssize(samples); ++s) {
    grower.jump_to(static_cast<std::int32_t>(a.rows * (2 * s + 1) / (2 * std::ssize(samples))));
    samples[s] = grower.grow();
  }
  const Pairing pairing = likelier_pairing(a);
  std::array<ClusterPattern, tuning::kClusterSamples> patterns;
  team.for_each(std::ssize(samples), [&](std::int64_t s) {
    std::ranges::sort(samples[s]);
    patterns[s] = ClusterLayout<T>(a, samples[s], pairing).pattern();
  });
  ClusterSample sample;
  for (const ClusterPattern& pattern : patterns) {
    for (const std::int32_t row : pattern.own())
      sample.entries += static_cast<double>(a.length(row));
    sample.singles += static_cast<double>(pattern.singles);
    sample.bytes += static_cast<double>(pattern.bytes(sizeof(T)));
    sample.cycles += (kIsComplex<T> ? tuning::kComplexClusterFactor : 1) *
                         (tuning::kClusterPairCycles * static_cast<double>(pattern.pairs) +
                          tuning::kClusterSingleCycles * static_cast<double>(pattern.singles)) +
                     tuning::kClusterRowCycles * static_cast<double>(pattern.rows.size()) +
                     tuning::kClusterColumnCycles * static_cast<double>(pattern.globals.size());
  }
  return sample;
}

}  // namespace

bool fits_clusters(const Pattern& a, const Team& team) {
  const auto too_long = [&](std::int64_t row, std::int64_t end) {
    while (row < end && a.length(row) < kMaxClusterColumns) ++row;
    return row < end ? 1 : 0;
  };
  return a.rows == a.cols && sum_over_rows(a, team, too_long) == 0;
}

template <Scalar T>
std::unique_ptr<Format<T>> make_clusters(const Rows<T>& a, const Team& team) {
  return std::make_unique<Clusters<T>>(a, team);
}

template <Scalar T>
std::vector<Candidate<T>> cluster_candidates(const Rows<T>& a, const Team& team) {
  if (a.nonzeros() < tuning::kMinEntriesForClusters || !fits_clusters(a, team)) return {};
  const ClusterSample sample = sample_clusters(a, team);
  if (sample.entries == 0) return {};
  const auto entries = static_cast<double>(a.nonzeros());
  const double scale = entries / sample.entries;
  const double percent_paired = 100 * (1 - sample.singles / sample.entries);
  return {{
      .name = "clusters",
      .finding = fmt::format("the rows fall into compact clusters, where about {:.0f}% of the "
                             "entries share their value with a mirror image",
                             percent_paired),
      .bytes = scale * sample.bytes,
      .cycles = scale * sample.cycles,
      .extra_build_cycles = tuning::kClusterBuildCycles * entries,
      .reads_x_in_order = true,
      .build = [a](const Team& builders) { return make_clusters(a, builders); },
  }};
}

TREADLE_INSTANTIATE_FUNCTION(make_clusters);
TREADLE_INSTANTIATE_FUNCTION(cluster_candidates);

}  // namespace treadle::detail
