#include "solve/boundary.hpp"

#include "sparse/csr/build_rows.hpp"

namespace treadle::detail {

template <Scalar T>
Boundary<T>::Boundary(const Rows<T>& a) {
  for (std::int64_t i = 0; i < a.rows; ++i) {
    if (is_boundary_row(a, i)) rows_.push_back({i, value_at(a, i, i)});
  }
}

template <Scalar T>
Buffer<bool> Boundary<T>::mask(std::int64_t cols, const Portion& portion) const {
  Buffer<bool> fixed(cols, false);
  for (const Row& row : rows_) fixed[row.index] = true;
  portion.fetch_ghosts(fixed.data());
  return fixed;
}

template <Scalar T>
Csr<T> Boundary<T>::condense(const Rows<T>& a, const Buffer<bool>& fixed, T diagonal,
                             const Team& team) {
  return build_rows<T>({a.rows, a.cols, a.nonzeros()}, team, [&] {
    return [&](std::int64_t i, RowWriter<T>& out) {
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        const std::int64_t j = a.columns[k];
        if (!fixed[i] && !fixed[j]) {
          out.add(j, a.values[k]);
        } else if (find_entry(a, j, i)) {
          out.add(j, i == j ? diagonal : T{});
        }
      }
    };
  });
}

#define TREADLE_INSTANTIATE(T) template class Boundary<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
