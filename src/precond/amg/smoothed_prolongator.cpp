#include "precond/amg/smoothed_prolongator.hpp"

#include "precond/amg/strength.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/row_sum.hpp"

namespace treadle::detail {
namespace {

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

}  // namespace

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

TREADLE_INSTANTIATE_FUNCTION(smoothed_prolongator);

}  // namespace treadle::detail
