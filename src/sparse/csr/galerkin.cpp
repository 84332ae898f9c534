#include "sparse/csr/galerkin.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/row_sum.hpp"

namespace treadle::detail {

// A row of R A is used as soon as it is summed, so neither R A nor A P is ever stored.
template <Scalar L>
Csr<Wide<L>> galerkin_product(const Rows<L>& r, const Rows<Wide<L>>& a, const Rows<L>& p,
                              std::int64_t owned, const Team& team) {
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

      double term = 0;  // one of the |r(i, k)|^2 |a(k, k)| in the diagonal, to judge it by
      const auto columns = r.columns_of(row);
      if (const std::int64_t own = std::ranges::lower_bound(columns, owned) - columns.begin();
          own > 0) {
        const std::int64_t k = r.offsets[row] + own / 2;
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

#define TREADLE_INSTANTIATE(T)                                                                 \
  template Csr<Wide<T>> galerkin_product(const Rows<T>&, const Rows<Wide<T>>&, const Rows<T>&, \
                                         std::int64_t, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
