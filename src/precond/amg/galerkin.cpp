#include "precond/amg/galerkin.hpp"

#include "precond/amg/couplings.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/row_sum.hpp"

namespace treadle::detail {
namespace {

/// Adds row i of (I - damping D^-1 A) tentative to `sum`, without the weak couplings.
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

// A row of R A is used as soon as it is summed, so neither R A nor A P is ever stored.
template <Scalar L>
Csr<Wide<L>> galerkin_product(const Rows<L>& r, const Rows<Wide<L>>& a, const Rows<L>& p,
                              const Team& team) {
  using W = Wide<L>;
  return build_rows<W>({r.rows, p.cols, a.nonzeros()}, team, [&] {
    return [&, r_a = RowSum<W>(a.cols), r_a_p = RowSum<W>(p.cols), terms = TermList<W>()](
               std::int64_t row, RowWriter<W>& out) mutable {
      for (auto k = r.offsets[row]; k < r.offsets[row + 1]; ++k) {
        terms.add_row(a, r.columns[k], r.values[k], r_a);
      }
      terms.flush(r_a);
      r_a.drain([&](std::int32_t j, W value) { terms.add_row(p, j, value, r_a_p); });
      terms.flush(r_a_p);

      double term = 0;  // one of those in the diagonal, to judge it by
      if (const auto k = r.offsets[row] + r.length(row) / 2; r.length(row) > 0) {
        term = std::norm(r.values[k]) * std::abs(value_at(a, r.columns[k], r.columns[k]));
      }
      const bool is_null = is_cancelled(r_a_p[row], r.length(row) * term);
      r_a_p.sort();
      r_a_p.drain([&](std::int32_t column, W value) {
        if (!is_null) out.add(column, value);
      });
    };
  });
}

#define TREADLE_INSTANTIATE(L)                                                                 \
  template Csr<L> smoothed_prolongator<L>(const Rows<Wide<L>>&, const Rows<Wide<L>>&,          \
                                          const Smoothing&, const Team&);                      \
  template Csr<Wide<L>> galerkin_product(const Rows<L>&, const Rows<Wide<L>>&, const Rows<L>&, \
                                         const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
