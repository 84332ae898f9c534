// Ctrl-C.
#pragma once

#include <functional>
#include <future>
#include <thread>

namespace treadle::cli {

/// While this lives, Ctrl-C only sets a flag. A program that was started with the
/// signal ignored, as a script's background jobs are, goes on ignoring it.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  static bool interrupted();

 private:
  void (*previous_)(int);
};

/// For work that may not check that flag. If this still lives a second after Ctrl-C, it
/// calls `on_timeout` on a thread of its own, and ends the process with the status "not solved".
class Watchdog {
 public:
  explicit Watchdog(std::function<void()> on_timeout);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  /// Never returns once `on_timeout` has begun.
  ~Watchdog();

 private:
  std::promise<void> cancel_;
  std::thread thread_;
};

}  // namespace treadle::cli
