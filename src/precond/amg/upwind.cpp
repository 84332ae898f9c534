#include "precond/amg/upwind.hpp"

#include "sparse/csr/assemble.hpp"

namespace treadle::detail {

template <Scalar W>
Csr<W> upwinded(const Rows<W>& a, int block, const Team& team) {
  Csr<W> result = copy_of(a, team);
  W* const values = result.values().data();
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      const W* const diagonal = find_entry(a, i, i);
      if (!diagonal) continue;
      const W phase = *diagonal * inverse_or_zero(std::abs(*diagonal));
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        if (a.columns[k] == i || (block > 1 && (a.columns[k] - i) % block != 0)) continue;
        const W mirror = value_at(a, a.columns[k], i);
        const double surplus = std::abs(a.values[k] - mirror) - std::abs(a.values[k] + mirror);
        const W diffusion = phase * std::max(0.0, surplus / 2);
        values[k] -= diffusion;
        values[diagonal - a.values] += diffusion;
      }
    }
  });
  return result;
}

template Csr<double> upwinded(const Rows<double>&, int, const Team&);
template Csr<std::complex<double>> upwinded(const Rows<std::complex<double>>&, int, const Team&);

}  // namespace treadle::detail
