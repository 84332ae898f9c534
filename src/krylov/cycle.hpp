// One run of a Krylov method, from a true residual until its monitor halts it or it breaks down.
#pragma once

#include <cstdint>

#include "core/scalar.hpp"

namespace treadle::detail {

template <Scalar T>
struct Cycle {
  T* x;
  T* r;  ///< (b - A x) / unit, which the method keeps up to date by recurrence
  /// Powers of two that keep sums of squares in range, and change no other bit: in `unit`s the
  /// residual has r . z near 1, and `to_norm_one` brings |r| there.
  double unit;
  double to_norm_one;
};

enum class Ending : std::uint8_t { halted, indefinite, singular, overflow };

}  // namespace treadle::detail
