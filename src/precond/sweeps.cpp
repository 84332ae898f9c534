#include "precond/sweeps.hpp"

#include "sparse/csr/build_rows.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
class Sweeps final : public Precond<T> {
 public:
  explicit Sweeps(SweepFactors<T> factors)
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
Triangle<T>::Triangle(const Rows<T>& a, Sweep sweep, const Team& team)
    : entries(entries_where(
          a, team,
          [=](std::int64_t i, std::int64_t j) { return sweep == Sweep::down ? j < i : j > i; })),
      schedule(rows(), sweep, team) {}

template <Scalar T>
void SweepFactors<T>::scale_rows(const Team& team) {
  for_rows(lower.rows(), team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      lower.scale_row(i, inverse_pivots[i]);
      upper.scale_row(i, inverse_pivots[i]);
    }
  });
}

template <Scalar T>
AnyPrecond<T> make_sweeps(SweepFactors<T> factors) {
  return std::make_unique<Sweeps<T>>(std::move(factors));
}

TREADLE_INSTANTIATE_FUNCTION(make_sweeps);
#define TREADLE_INSTANTIATE(T) \
  template struct Triangle<T>; \
  template struct SweepFactors<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
