#include "solve/factored.hpp"

#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/precise_residual.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

// A little above the square root of epsilon, so that its square still counts beside 1.
constexpr double kDamping = 0x1p-23;

template <Scalar W>
Csr<W> augmented(const Rows<W>& a, LuForm form, const std::vector<double>& column_scales,
                 const Team& team) {
  const Csr<W> transposed = adjoint(a, team);
  const Rows<W> below = rows_of(transposed);
  const std::int64_t size = a.rows + a.cols;
  const double d = form == LuForm::damped || a.rows > a.cols ? kDamping : 0;
  const double e = form == LuForm::damped || a.rows < a.cols ? kDamping : 0;
  return build_rows<W>({size, size, 2 * a.nonzeros() + size}, team, [&] {
    return [&](std::int64_t i, RowWriter<W>& out) {
      if (const std::int64_t j = i - a.rows; j >= 0) {
        for (auto k = below.offsets[j]; k < below.offsets[j + 1]; ++k) {
          out.add(below.columns[k], below.values[k] * column_scales[j]);
        }
        out.add(i, -e);
        return;
      }
      out.add(i, d);
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        out.add(a.rows + a.columns[k], a.values[k] * column_scales[a.columns[k]]);
      }
    };
  });
}

template <Scalar W>
Lu<W> ordered(const Rows<W>& a, LuForm form, const std::vector<double>& column_scales,
              const Team& team) {
  if (form == LuForm::square) return {a, team};
  return {rows_of(augmented(a, form, column_scales, team)), team};
}

}  // namespace

template <Scalar T>
Factored<T>::Factored(const Target<T>& a, LuForm form, std::vector<double> column_scales)
    : team_(a.team),
      rows_(a.rows.rows),
      column_scales_(std::move(column_scales)),
      lu_(ordered(Converted<Wide<T>>(a.rows, a.team).rows(), form, column_scales_, a.team)) {
  if (form != LuForm::full_rank || a.rows.rows > a.rows.cols) return;
  adjoint_ = adjoint(Converted<Wide<T>>(a.rows, a.team).rows(), a.team);
}

template <Scalar T>
void Factored<T>::apply(const T* r, T* z) const {
  std::vector<Wide<T>> work(rows_ + column_scales_.size());
  std::copy_n(r, rows_, work.begin());
  solve(std::move(work), z);
}

// Eliminating the upper block leaves -C A' A C / d in the lower.
template <Scalar T>
void Factored<T>::apply_normal(const T* g, T* z) const {
  std::vector<Wide<T>> work(rows_ + column_scales_.size());
  for (std::size_t j = 0; j < column_scales_.size(); ++j)
    work[rows_ + j] = Wide<T>(g[j]) / -kDamping;
  solve(std::move(work), z);
}

template <Scalar T>
void Factored<T>::solve(std::vector<Wide<T>> work, T* z) const {
  lu_.solve(work);
  if (adjoint_.rows() > 0) {
    // The lower block says z = C C A' s / e. Taken from there, z has no part in the null space.
    const double scale = column_scales_.front();
    for (std::int64_t i = 0; i < rows_; ++i) work[i] = work[i] * scale / kDamping * scale;
    return multiply_precisely(rows_of(adjoint_), work.data(), z, team_);
  }
  if (column_scales_.empty()) {
    std::ranges::transform(work, z, [](Wide<T> value) { return static_cast<T>(value); });
  }
  for (std::size_t j = 0; j < column_scales_.size(); ++j) {
    z[j] = static_cast<T>(work[rows_ + j] * column_scales_[j]);
  }
}

#define TREADLE_INSTANTIATE(T) template class Factored<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
