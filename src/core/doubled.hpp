// Double-double arithmetic: a number as the sum of two doubles, good to about 32 digits (Dekker;
// Ogita, Rump and Oishi). It relies on the compiler fusing and reordering nothing.
#pragma once

#include <cmath>
#include <complex>
#include <concepts>

namespace treadle::detail {

/// W is double, or its complex form.
template <class W>
struct Doubled {
  W high;
  W low;
};

/// |value|, to within a factor of sqrt(2) if it is complex.
template <class T>
double magnitude(T value) {
  if constexpr (std::floating_point<T>) {
    return std::abs(value);
  } else {
    return magnitude(value.real()) + magnitude(value.imag());
  }
}

/// a + b, and the error of rounding it (Knuth's TwoSum).
template <class W>
Doubled<W> exact_sum(W a, W b) {
  const W sum = a + b;
  const W from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// The high part of the result is the whole, rounded.
template <class W>
Doubled<W> operator+(const Doubled<W>& a, const Doubled<W>& b) {
  const Doubled<W> sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

/// sum -= a x. The low part gathers the errors, and may outgrow the high one.
inline void subtract_product(Doubled<double>& sum, double a, const Doubled<double>& x) {
  const double product = a * x.high;
  const double rest = std::fma(a, x.low, std::fma(a, x.high, -product));
  const auto [high, error] = exact_sum(sum.high, -product);
  sum = {high, sum.low + (error - rest)};
}

inline void subtract_product(Doubled<std::complex<double>>& sum, std::complex<double> a,
                             const Doubled<std::complex<double>>& x) {
  const Doubled<double> x_real{x.high.real(), x.low.real()};
  const Doubled<double> x_imag{x.high.imag(), x.low.imag()};
  Doubled<double> real{sum.high.real(), sum.low.real()};
  Doubled<double> imag{sum.high.imag(), sum.low.imag()};
  subtract_product(real, a.real(), x_real);
  subtract_product(real, -a.imag(), x_imag);
  subtract_product(imag, a.real(), x_imag);
  subtract_product(imag, a.imag(), x_real);
  sum = {{real.high, imag.high}, {real.low, imag.low}};
}

}  // namespace treadle::detail
