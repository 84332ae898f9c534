#include "precond/amg/smoothed_aggregation.hpp"

#include <utility>

#include "dist/overlap.hpp"
#include "precond/amg/block_products.hpp"
#include "precond/amg/strength.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/row_sum.hpp"

namespace treadle::detail {
namespace {

/// Adds row i of (I - damping D^-1 A) tentative to `sum`, with the weak connections lumped
/// into the diagonal, which keeps constants exact and P sparse.
template <Scalar W>
void add_filtered_row(const Rows<W>& a, const Rows<W>& tentative, double damping, std::int64_t i,
                      RowSum<W>& sum) {
  const W inverse = inverse_or_zero(value_at(a, i, i));
  double peak = 0;
  for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
    peak = std::max(peak, attraction(a.values[k], inverse));
  }
  const auto is_kept = [&, least = tuning::kSmoothedShare * peak](std::int64_t k) {
    return attraction(a.values[k], inverse) > least;
  };
  W lumped{};  // the diagonal, with all that is not kept
  double kept = 0;
  for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
    const W entry = a.values[k] * inverse;
    lumped += is_kept(k) ? W{} : entry;
    kept += is_kept(k) ? std::abs(entry) : 0;
  }
  const double step = damping * inverse_or_zero(std::max(std::abs(lumped), kept));
  sum.add_row(tentative, i, 1.0 - step * lumped);
  for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
    if (is_kept(k)) sum.add_row(tentative, a.columns[k], -step * (a.values[k] * inverse));
  }
}

/// P = (I - damping D^-1 A) tentative, for one unknown a node. The rows of hubs stay as they are.
template <Scalar L>
Csr<L> smoothed_with_filter(const Rows<Wide<L>>& a, const Rows<Wide<L>>& tentative, double damping,
                            const Team& team) {
  using W = Wide<L>;
  const std::int64_t hub = hub_length(a);
  return build_rows<L>({a.rows, tentative.cols, a.nonzeros()}, team, [&] {
    return [&, sum = RowSum<W>(tentative.cols)](std::int64_t i, RowWriter<L>& out) mutable {
      a.length(i) > hub ? sum.add_row(tentative, i, 1)
                        : add_filtered_row(a, tentative, damping, i, sum);
      sum.sort();
      sum.drain([&](std::int32_t column, W value) { out.add(column, static_cast<L>(value)); });
    };
  });
}

template <Scalar L>
class SmoothedAggregation {
 public:
  using W = Wide<L>;

  SmoothedAggregation(double most_growth, const Team& team)
      : most_growth_(most_growth), team_(team) {}

  Transfer<L> operator()(const DistCsr<W>& a, double radius, NearNull<W>& near_null) {
    const bool constants = near_null.count == 0;
    const int block = near_null.block;
    const Aggregates aggregates =
        aggregate(strength_of(a, block, team_), tuning::kStrongShare, team_);
    const int width = constants ? block : near_null.count;
    const IndexMap coarse = a.row_map.resized(aggregates.count * width);
    const std::int64_t rows = a.row_map.global_size();
    if (!shrinks_enough(rows, coarse.global_size())) return {};
    const auto unsmoothed = [&] {
      return Transfer<L>{piecewise_constant_prolongator<L>(aggregates, block, coarse, team_),
                         width};
    };
    if (std::exchange(is_finest_, false) && constants && rows >= tuning::kLeastUnsmoothedRows)
      return unsmoothed();

    const DistCsr<W> tentative(tentative_prolongator(aggregates, near_null, team_), a.row_map,
                               coarse);
    const DistCsr<W> reached = right_factor(a.column_map, tentative, team_);
    const double damping = tuning::kProlongatorDamping / radius;
    Csr<L> smoothed = constants && block == 1
                          ? smoothed_with_filter<L>(a.local, reached.local, damping, team_)
                          : smoothed_in_blocks<L>(a.local, reached.local, width, damping, team_);
    AnyProlongator<L> p =
        matrix_prolongator<L>({std::move(smoothed), a.row_map, reached.column_map}, width, team_);
    if (p->growth(a) <= most_growth_) return {std::move(p), width};
    if (constants) return unsmoothed();
    Csr<L> plain = copy_of(Converted<L>(tentative.local, team_).rows(), team_);
    return {matrix_prolongator<L>({std::move(plain), a.row_map, coarse}, width, team_), width};
  }

 private:
  double most_growth_;
  Team team_;
  bool is_finest_ = true;
};

}  // namespace

template <Scalar L>
Coarsening<L> smoothed_aggregation(double most_growth, const Team& team) {
  return SmoothedAggregation<L>(most_growth, team);
}

TREADLE_INSTANTIATE_FUNCTION(smoothed_aggregation);

}  // namespace treadle::detail
