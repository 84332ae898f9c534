// The values of a table, which is complex if any of them is.
#pragma once

#include <atomic>
#include <complex>
#include <concepts>
#include <string_view>

#include "io/exact_integers.hpp"
#include "io/reading.hpp"
#include "io/text/words.hpp"

namespace treadle::detail {

/// Several threads may use one at the same time. Errors give the cause alone.
template <std::floating_point R>
class ValueParser {
 public:
  explicit ValueParser(const Reading& reading) : exact_integers_(reading.exact_integers) {}

  /// A real number, or a complex one in one word, such as 1.5-2j or (1.5-2i).
  std::complex<R> next(Words& words) {
    const Words start = words;
    if (R value{}; words.plain_real(value) && std::abs(value) < kExactBelow) [[likely]]
      return value;
    words = start;
    return parse(words.word("value"));
  }

  std::complex<R> parse(std::string_view word);

  bool has_met_complex() const { return has_met_complex_; }

 private:
  bool exact_integers_;
  std::atomic<bool> has_met_complex_ = false;
};

/// The value as a T, which may be real only if the value is.
template <Scalar T>
T narrowed(std::complex<Real<T>> value) {
  if constexpr (kIsComplex<T>) {
    return value;
  } else {
    return value.real();
  }
}

}  // namespace treadle::detail
