// What a scan hands from one block to the next.
//
// `apply(x)` is the running total at a place where the block's own total is x, and `absorb(x)`
// makes that the new carry. A block's last output is thus exactly the next one's start, which is
// what keeps a rounded sum of non-negative values from ever stepping down.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <treadle/core/monoid.hpp>

namespace treadle::detail {

template <class T>
inline constexpr bool kRounds = std::floating_point<T>;
template <std::floating_point R>
inline constexpr bool kRounds<std::complex<R>> = true;

template <class T, class Op>
concept RoundedSum = kRounds<T> && std::same_as<Op, Sum>;

/// The type in which totals of T are kept: single-precision sums are kept in double.
template <class T, class Op = Sum>
using Accumulator = std::conditional_t<
    std::same_as<Op, Sum> && std::same_as<T, float>, double,
    std::conditional_t<std::same_as<Op, Sum> && std::same_as<T, std::complex<float>>,
                       std::complex<double>, T>>;

template <class T, class Op>
struct PlainCarry {
  T value = Op::template identity<T>();

  T apply(T x) const { return Op{}(value, x); }
  void absorb(T x) { value = apply(x); }
};

/// A sum, and what rounding has left out of it.
template <class T>
struct CompensatedCarry {
  T value{};
  T lost{};

  T apply(T x) const { return value + (lost + x); }

  // Knuth's two-sum.
  void absorb(T x) {
    const T added = lost + x;
    const T sum = value + added;
    const T taken = sum - value;
    lost = (value - (sum - taken)) + (added - taken);
    if (lost != lost) lost = T{};  // NOLINT(misc-redundant-expression): NaN, once a sum is infinite
    value = sum;
  }
};

/// Whether a sum has no wider type to be kept in.
template <class T, class Op>
concept Compensated = RoundedSum<T, Op> && std::same_as<T, Accumulator<T>>;

template <class T, class Op>
using CarryOf =
    std::conditional_t<Compensated<T, Op>, CompensatedCarry<T>, PlainCarry<Accumulator<T, Op>, Op>>;

/// A compensated sum adds this many values plainly, and then absorbs their total.
inline constexpr std::int64_t kRun = 128;

}  // namespace treadle::detail
