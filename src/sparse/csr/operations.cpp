#include <treadle/sparse/operations.hpp>

#include <array>

#include "core/named.hpp"
#include "sparse/csr/row_statistics.hpp"
#include "sparse/csr/symmetry.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle {

std::string_view name(SymmetryTest test) {
  return detail::name_among("test of symmetry", test,
                            {"symmetric", "hermitian", "hermitian-to-rounding"});
}

template <Scalar T>
Csr<T> transpose(const Csr<T>& a, ThreadOptions options) {
  return transpose(detail::rows_of(a), detail::Team(options.threads));
}

template <Scalar T>
bool has_symmetry(const Csr<T>& a, SymmetryTest test, ThreadOptions options) {
  using enum detail::Mirror;
  const auto mirror =
      std::array{equal, conjugate, conjugate_to_rounding}.at(static_cast<int>(test));
  return a.rows() == a.cols() &&
         !find_asymmetry(detail::rows_of(a), mirror, detail::Team(options.threads));
}

template <Scalar T>
std::vector<T> row_sums(const Csr<T>& a, ThreadOptions options) {
  return row_sums(detail::rows_of(a), detail::Team(options.threads));
}

template <Scalar T>
bool rows_sum_to_zero(const Csr<T>& a, ThreadOptions options) {
  return row_statistics(detail::rows_of(a), detail::Team(options.threads)).rows_cancel;
}

TREADLE_INSTANTIATE_FUNCTION(has_symmetry);
#define TREADLE_INSTANTIATE(T)                                    \
  template Csr<T> transpose(const Csr<T>&, ThreadOptions);        \
  template std::vector<T> row_sums(const Csr<T>&, ThreadOptions); \
  template bool rows_sum_to_zero(const Csr<T>&, ThreadOptions);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle
