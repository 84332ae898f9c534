// The guards of each call from Python into the library: the GIL, signals, thread limits and fork.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "core/function_ref.hpp"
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

/// How far a call has come.
struct Stage {
  const char* name = "setting up";
  double share = 0;
  std::int64_t iterations = 0;
  double residual = 0;
};

/// While it lives the GIL is free, Ctrl-C ends the work at its next checkpoint, and the progress
/// bar of `treadle.progress`, if there is one, is kept up to date.
class Call {
 public:
  explicit Call(Threads threads);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  /// These three are for the thread of a call. `call_back` runs the user's Python code, which may
  /// use Treadle in its turn.
  static void reach(const Stage& stage);
  static void reach_factoring(double share) { reach({.name = "factoring", .share = share}); }
  static void call_back(detail::FunctionRef<void()> work);

  /// Gives the module its context variable `bar`.
  static void register_with_module(nanobind::module_& core);

 private:
  using Clock = std::chrono::steady_clock;

  void poll();

  Call* outer_;
  Stage stage_;
  nanobind::object bar_;  // once it has been drawn
  std::optional<WithoutGil> released_;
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
  std::optional<Lock> lock_;  // a call from a callback is under the lock of the outer one
};

}  // namespace treadle::python
