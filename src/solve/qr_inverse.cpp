#include "solve/qr_inverse.hpp"

#include "solve/row_weights.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/csr/precise_residual.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
Csr<Wide<T>> upright(const Target<T>& a) {
  const Converted<Wide<T>> wide(a.rows, a.team);
  return a.rows.rows > a.rows.cols ? copy_of(wide.rows(), a.team) : adjoint(wide.rows(), a.team);
}

template <Scalar W>
std::vector<double> scales_of(const Rows<W>& a) {
  const Weights<W> weights = weigh_columns(a, {});
  return {weights.each.begin(), weights.each.end()};
}

}  // namespace

template <Scalar T>
QrInverse<T>::QrInverse(const Target<T>& a, const Real<T>* column_weights)
    : team_(a.team),
      is_tall_(a.rows.rows > a.rows.cols),
      tall_(upright(a)),
      scales_(is_tall_ ? std::vector<double>(column_weights, column_weights + a.rows.cols)
                       : scales_of(rows_of(tall_))),
      triangle_(rows_of(tall_), scales_, a.team) {}

template <Scalar T>
double QrInverse<T>::bytes(const Facts& a) {
  const auto side = static_cast<double>(std::min(a.rows, a.cols));
  return sizeof(W) * side * (side + 128) + 2 * (sizeof(W) + 4) * static_cast<double>(a.nonzeros);
}

template <Scalar T>
void QrInverse<T>::apply(const T* r, T* z) const {
  const Rows<W> a = rows_of(tall_);
  std::vector<W> y(a.cols);
  if (is_tall_) {
    for (std::int64_t i = 0; i < a.rows; ++i) {
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        y[a.columns[k]] += conjugate(a.values[k]) * scales_[a.columns[k]] * W(r[i]);
      }
    }
    return solve_normal(std::move(y), z);
  }
  for (std::int64_t j = 0; j < a.cols; ++j) y[j] = W(r[j]) * scales_[j];
  triangle_.solve_normal(y);
  // Rounding in this product would leave the row space, where refinement cannot follow it.
  for (std::int64_t j = 0; j < a.cols; ++j) y[j] *= scales_[j];
  multiply_precisely(a, y.data(), z, team_);
}

template <Scalar T>
void QrInverse<T>::apply_normal(const T* g, T* z) const {
  solve_normal(std::vector<W>(g, g + scales_.size()), z);
}

template <Scalar T>
void QrInverse<T>::solve_normal(std::vector<W> y, T* z) const {
  triangle_.solve_normal(y);
  for (std::size_t j = 0; j < y.size(); ++j) z[j] = static_cast<T>(y[j] * scales_[j]);
}

#define TREADLE_INSTANTIATE(T) template class QrInverse<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
