#include "solve/dirichlet.hpp"

#include "sparse/csr/build_rows.hpp"

namespace treadle::detail {

template <Scalar T>
std::vector<DirichletRow<T>> find_dirichlet_rows(const Rows<T>& a) {
  std::vector<DirichletRow<T>> rows;
  for (std::int64_t i = 0; i < a.rows; ++i) {
    std::int64_t k = a.offsets[i];
    while (k < a.offsets[i + 1] && (a.columns[k] == i || a.values[k] == T{})) ++k;
    if (k == a.offsets[i + 1] && value_at(a, i, i) != T{}) rows.push_back({i, value_at(a, i, i)});
  }
  return rows;
}

template <Scalar T>
Csr<T> eliminate_dirichlet(const StackedRows<T>& square, const Buffer<bool>& fixed, T diagonal,
                           const Team& team) {
  const Rows<T>& a = square.top;
  return build_rows<T>({a.rows, a.cols, a.nonzeros()}, team, [&] {
    return [&](std::int64_t i, RowWriter<T>& out) {
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        const std::int64_t j = a.columns[k];
        if (!fixed[i] && !fixed[j]) {
          out.add(j, a.values[k]);
        } else if (find_entry(square, j, i)) {
          out.add(j, i == j ? diagonal : T{});
        }
      }
    };
  });
}

TREADLE_INSTANTIATE_FUNCTION(find_dirichlet_rows);
TREADLE_INSTANTIATE_FUNCTION(eliminate_dirichlet);

}  // namespace treadle::detail
