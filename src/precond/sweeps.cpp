#include "precond/sweeps.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
class TriangularSolves final : public Precond<T> {
 public:
  explicit TriangularSolves(SweepFactors<T> factors)
      : Precond<T>(factors.inverse_pivots.size()), f_(std::move(factors)) {}

  // Each row ends with its nearest entry, which waits for the row just done.
  void apply(const T* r, T* z) const override {
    f_.lower.schedule.run([&](std::int64_t first, std::int64_t end) {
      const Rows<T> l = f_.lower.rows();
      for (std::int64_t i = first; i < end; ++i) {
        T sum = f_.inverse_pivots[i] * r[i];
        for (auto k = l.offsets[i]; k < l.offsets[i + 1]; ++k) sum -= l.values[k] * z[l.columns[k]];
        z[i] = sum;
      }
    });
    f_.upper.schedule.run([&](std::int64_t first, std::int64_t end) {
      const Rows<T> u = f_.upper.rows();
      for (std::int64_t i = end; i-- > first;) {
        T sum = z[i];
        for (auto k = u.offsets[i + 1]; k-- > u.offsets[i];) sum -= u.values[k] * z[u.columns[k]];
        z[i] = sum;
      }
    });
  }

  std::string describe() const override { return f_.remark; }

 private:
  SweepFactors<T> f_;
};

}  // namespace

template <Scalar T>
AnyPrecond<T> make_sweeps(SweepFactors<T> factors) {
  return std::make_unique<TriangularSolves<T>>(std::move(factors));
}

TREADLE_INSTANTIATE_FUNCTION(make_sweeps);

}  // namespace treadle::detail
