#include "precond/amg/upwind.hpp"

#include "dist/overlap.hpp"

namespace treadle::detail {

template <Scalar W>
DistCsr<W> upwinded(const DistCsr<W>& matrix, int block, const Team& team) {
  const Mirrored<W> mirrored(matrix, team);
  const StackedRows<W> square = mirrored.rows();
  const Rows<W>& a = matrix.local;
  const auto are_alike = [&](std::int64_t i, std::int64_t j) {
    return block == 1 || (matrix.column_map.to_global(j) - i) % block == 0;
  };
  Csr<W> result = copy_of(a, team);
  W* const values = result.values().data();
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      const W* const diagonal = find_entry(a, i, i);
      if (!diagonal) continue;
      const W phase = *diagonal * inverse_or_zero(std::abs(*diagonal));
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        if (a.columns[k] == i || !are_alike(i, a.columns[k])) continue;
        const W mirror = value_at(square, a.columns[k], i);
        const double surplus = std::abs(a.values[k] - mirror) - std::abs(a.values[k] + mirror);
        const W diffusion = phase * std::max(0.0, surplus / 2);
        values[k] -= diffusion;
        values[diagonal - a.values] += diffusion;
      }
    }
  });
  return {std::move(result), matrix.row_map, matrix.column_map};
}

TREADLE_INSTANTIATE_WIDE_FUNCTION(upwinded);

}  // namespace treadle::detail
