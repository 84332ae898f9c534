#include "precond/amg/smoothed_aggregation.hpp"

#include <utility>

#include "precond/amg/strength.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/row_sum.hpp"

namespace treadle::detail {
namespace {

struct Smoothing {
  double damping;
  /// Connections under this share of their row's largest are lumped into the diagonal, which keeps
  /// constants exact and P sparse. With 0, A is taken as it is.
  double least_share;
};

/// Adds row i of (I - damping D^-1 A) tentative to `sum`, with the weak connections lumped.
template <Scalar W>
void add_filtered_row(const Rows<W>& a, const Rows<W>& tentative, const Smoothing& smoothing,
                      std::int64_t i, RowSum<W>& sum) {
  const W inverse = inverse_or_zero(value_at(a, i, i));
  double peak = 0;
  for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
    peak = std::max(peak, attraction(a.values[k], inverse));
  }
  const auto is_kept = [&, least = smoothing.least_share * peak](std::int64_t k) {
    return attraction(a.values[k], inverse) > least;
  };
  W lumped{};  // the diagonal, with all that is not kept
  double kept = 0;
  for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
    const W entry = a.values[k] * inverse;
    lumped += is_kept(k) ? W{} : entry;
    kept += is_kept(k) ? std::abs(entry) : 0;
  }
  const double step = smoothing.damping * inverse_or_zero(std::max(std::abs(lumped), kept));
  sum.add_row(tentative, i, 1.0 - step * lumped);
  for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
    if (is_kept(k)) sum.add_row(tentative, a.columns[k], -step * (a.values[k] * inverse));
  }
}

template <Scalar W>
void add_whole_row(const Rows<W>& a, const Rows<W>& tentative, const Smoothing& smoothing,
                   std::int64_t i, RowSum<W>& sum) {
  const W step = smoothing.damping * inverse_or_zero(value_at(a, i, i));
  sum.add_row(tentative, i, 1);
  for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
    sum.add_row(tentative, a.columns[k], -step * a.values[k]);
  }
}

/// P = (I - damping D^-1 A) tentative. Sums are in double precision, whatever L is.
template <Scalar L>
Csr<L> smoothed_prolongator(const Rows<Wide<L>>& a, const Rows<Wide<L>>& tentative,
                            const Smoothing& smoothing, const Team& team) {
  using W = Wide<L>;
  return build_rows<L>({a.rows, tentative.cols, a.nonzeros()}, team, [&] {
    return [&, sum = RowSum<W>(tentative.cols)](std::int64_t i, RowWriter<L>& out) mutable {
      if (smoothing.least_share > 0) {
        add_filtered_row(a, tentative, smoothing, i, sum);
      } else {
        add_whole_row(a, tentative, smoothing, i, sum);
      }
      sum.sort();
      sum.drain([&](std::int32_t column, W value) { out.add(column, static_cast<L>(value)); });
    };
  });
}

}  // namespace

template <Scalar L>
Coarsening<L> smoothed_aggregation(NearNull<Wide<L>> near_null, const Team& team) {
  return [near_null = std::move(near_null), team, depth = 0](const Rows<Wide<L>>& a,
                                                             double radius) mutable -> Transfer<L> {
    if (a.rows <= tuning::kMostDenseRows) return {};
    const bool constants = near_null.vectors.empty();
    const int block = near_null.block;
    const Aggregates aggregates =
        aggregate(strength_of(a, block, team), tuning::kStrongShare, team);
    const int coarse_block =
        constants ? block : static_cast<int>(near_null.vectors.size() / a.rows);
    const auto coarse_rows = static_cast<double>(aggregates.count * coarse_block);
    if (coarse_rows == 0 || coarse_rows > tuning::kLeastShrink * static_cast<double>(a.rows))
      return {};
    if (depth++ == 0 && constants && a.rows >= tuning::kLeastUnsmoothedRows) {
      return {piecewise_constant_prolongator<L>(aggregates, block, team), coarse_block};
    }
    const Smoothing smoothing{.damping = tuning::kProlongatorDamping / radius,
                              .least_share = constants && block == 1 ? tuning::kSmoothedShare : 0};
    const Csr<Wide<L>> tentative = tentative_prolongator(aggregates, near_null, team);
    return {
        matrix_prolongator(smoothed_prolongator<L>(a, rows_of(tentative), smoothing, team), team),
        coarse_block};
  };
}

TREADLE_INSTANTIATE_FUNCTION(smoothed_aggregation);

}  // namespace treadle::detail
