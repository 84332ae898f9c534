#include "sparse/csr/precise_residual.hpp"

namespace treadle::detail {
namespace {

template <Scalar T, class W = Wide<T>>
void subtract_rows(const Rows<T>& a, const Doubled<W>* x, Doubled<W>* r, double* terms,
                   std::int64_t first, std::int64_t end) {
  for (std::int64_t i = first; i < end; ++i) {
    Doubled<W> sum = r[i];
    double size = magnitude(sum.high);
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      subtract_product(sum, W(a.values[k]), x[a.columns[k]]);
      size += magnitude(a.values[k]) * magnitude(x[a.columns[k]].high);
    }
    r[i] = exact_sum(sum.high, sum.low);
    terms[i] = size;
  }
}

#ifdef __x86_64__
/// The same bits, without a library call for each fused multiply-add.
template <class... Arguments>
[[gnu::target("fma"), gnu::flatten]] void subtract_rows_with_fma(Arguments... arguments) {
  subtract_rows(arguments...);
}
#endif

}  // namespace

template <Scalar T>
void subtract_precisely(const Rows<T>& a, const Doubled<Wide<T>>* x, Doubled<Wide<T>>* r,
                        double* terms, std::int64_t first, std::int64_t end) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("fma")) return subtract_rows_with_fma(a, x, r, terms, first, end);
#endif
  subtract_rows(a, x, r, terms, first, end);
}

template <Scalar T>
void multiply_precisely(const Rows<Wide<T>>& a, const Wide<T>* x, T* y, const Team& team) {
  using W = Wide<T>;
  Buffer<Doubled<W>> negated(a.cols);
  for (std::int64_t j = 0; j < a.cols; ++j) negated[j] = {-x[j], W{}};
  Buffer<Doubled<W>> sums(a.rows, {});
  Buffer<double> terms(a.rows);
  for_rows(a, team, [&](std::int64_t first, std::int64_t end) {
    subtract_precisely(a, negated.data(), sums.data(), terms.data(), first, end);
  });
  for (std::int64_t i = 0; i < a.rows; ++i) y[i] = static_cast<T>(sums[i].high);
}

TREADLE_INSTANTIATE_FUNCTION(subtract_precisely);
TREADLE_INSTANTIATE_FUNCTION(multiply_precisely);

}  // namespace treadle::detail
