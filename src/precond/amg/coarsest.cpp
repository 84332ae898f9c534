#include "precond/amg/coarsest.hpp"

#include <vector>

#include "direct/dense/inverse.hpp"
#include "precond/cholesky_inverse.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/csr/mirrored_rows.hpp"
#include "sparse/csr/row_statistics.hpp"

namespace treadle::detail {
namespace {

// In the dense inverse, smaller pivots are taken for the null space.
constexpr double kNullPivot = 1e-11;
// A level at which coarsening has stalled is factored if that is about as cheap as smoothing it.
constexpr std::int64_t kMostCoarsestRows = 5000;
constexpr std::int64_t kMostCoarsestFill = 4;

template <Scalar L, Scalar W = Wide<L>>
class DenseInverse final : public Inverse<L> {
 public:
  explicit DenseInverse(const Rows<W>& a)
      : size_(static_cast<int>(a.rows)), inverse_(a.rows * a.rows) {
    for (int k = 0; k < size_ * size_; ++k) inverse_[k] = value_at(a, k / size_, k % size_);
    invert_dense<W>(inverse_, size_, kNullPivot);
  }

  void apply(const L* r, L* z) const override {
    for (int i = 0; i < size_; ++i) {
      W sum{};
      for (int j = 0; j < size_; ++j) sum += inverse_[i * size_ + j] * W(r[j]);
      z[i] = static_cast<L>(sum);
    }
  }

 private:
  int size_;
  std::vector<W> inverse_;
};

/// Null unless `a` is semidefinite and its factor is small.
template <Scalar L, Scalar W>
AnyInverse<L> factor_coarsest(const Rows<W>& a, const Team& team) try {
  const MirroredRows<W> mirrored(a, team);
  Analysis analysis = analyse(Graph(mirrored.rows(), team), CholeskyOrdering::amd);
  if (a.rows > kMostDenseRows && analysis.entries > kMostCoarsestFill * a.nonzeros())
    return nullptr;
  const FactorOptions options{.sign = survey_of(a, team).sign(), .remedy = IfNegligible::restore};
  return std::make_unique<CholeskyInverse<L>>(mirrored.rows(), std::move(analysis), options, team);
} catch (const NotPositiveDefinite&) {
  return nullptr;
}

}  // namespace

template <Scalar L>
AnyInverse<L> invert_coarsest(const Rows<Wide<L>>& a, double scale, bool hermitian,
                              const Team& team) {
  if (a.rows > (hermitian ? kMostCoarsestRows : kMostDenseRows)) return nullptr;
  const Converted<Wide<L>> scaled(a, team, scale);
  AnyInverse<L> factor = hermitian ? factor_coarsest<L>(scaled.rows(), team) : nullptr;
  if (factor || a.rows > kMostDenseRows) return factor;
  return std::make_unique<DenseInverse<L>>(scaled.rows());
}

#define TREADLE_INSTANTIATE(L) \
  template AnyInverse<L> invert_coarsest<L>(const Rows<Wide<L>>&, double, bool, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
