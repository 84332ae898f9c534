// The guards of each call from Python into the library: the GIL, signals, thread limits and fork.
#pragma once

#include <chrono>

#include "core/supervision.hpp"
#include "gil.hpp"
#include "lock.hpp"

namespace treadle::python {

/// The caller's `threads`. For 0 an object is built for every thread, and each call takes as many
/// as OpenMP allows at that moment, which is how threadpoolctl's limits reach older objects.
struct Threads {
  int asked = 0;

  int to_build_for() const;
  int limit_now() const;
};

/// While it lives the GIL is free, and Ctrl-C ends the work at its next checkpoint.
class Call {
 public:
  explicit Call(Threads threads);

 private:
  using Clock = std::chrono::steady_clock;

  void poll_signals();

  WithoutGil released_;
  Clock::time_point last_poll_ = Clock::now();
  detail::Supervision supervision_;
};

/// Held for work in which the library takes locks. A fork waits for such work to end, since no
/// thread of the child would release them.
class ForkGuard {
 public:
  ForkGuard();
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;
  ~ForkGuard();

  static void register_with_interpreter();

 private:
  Lock lock_;
};

}  // namespace treadle::python
