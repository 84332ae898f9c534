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
template <class Work>
[[gnu::target("fma"), gnu::flatten]] void run_with_fma(const Work& work) {
  work();
}
#endif

/// The same bits either way, but without a library call for each fused multiply-add.
template <class Work>
void with_fast_fma(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("fma")) return run_with_fma(work);
#endif
  work();
}

}  // namespace

template <Scalar T>
void subtract_precisely(const Rows<T>& a, const Doubled<Wide<T>>* x, Doubled<Wide<T>>* r,
                        double* terms, std::int64_t first, std::int64_t end) {
  with_fast_fma([=] { subtract_rows(a, x, r, terms, first, end); });
}

template <Scalar W>
void subtract_rounded(const Rows<W>& a, const W* x, W* r, std::int64_t first, std::int64_t end) {
  with_fast_fma([=] {
    for (std::int64_t i = first; i < end; ++i) {
      Doubled<W> sum{r[i], W{}};
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
        subtract_product(sum, a.values[k], Doubled<W>{x[a.columns[k]], W{}});
      r[i] = sum.high + sum.low;
    }
  });
}

template <Scalar T>
void multiply_precisely(const Rows<Wide<T>>& a, const Wide<T>* x, T* y, const Team& team) {
  using W = Wide<T>;
  Buffer<W> negated(a.rows, W{});
  for_rows(a, team, [&](std::int64_t first, std::int64_t end) {
    subtract_rounded(a, x, negated.data(), first, end);
    for (std::int64_t i = first; i < end; ++i) y[i] = static_cast<T>(W{} - negated[i]);
  });
}

TREADLE_INSTANTIATE_WIDE_FUNCTION(subtract_rounded);
TREADLE_INSTANTIATE_FUNCTION(subtract_precisely);
TREADLE_INSTANTIATE_FUNCTION(multiply_precisely);

}  // namespace treadle::detail
