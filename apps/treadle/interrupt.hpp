// Ctrl-C.
#pragma once

#include <functional>
#include <future>
#include <thread>

namespace treadle::cli {

/// While this lives, Ctrl-C ends nothing and is only noted. A program that was started with the
/// signal ignored, as a script's background jobs are, goes on ignoring it.
class CaughtInterrupt {
 public:
  CaughtInterrupt();
  CaughtInterrupt(const CaughtInterrupt&) = delete;
  CaughtInterrupt& operator=(const CaughtInterrupt&) = delete;
  ~CaughtInterrupt();

  static bool happened();

 private:
  void (*previous_)(int);
};

/// For work that may not look at CaughtInterrupt. If this still lives a second after Ctrl-C, it
/// calls `last_words` on a thread of its own, and ends the process with the status "not solved".
class Watchdog {
 public:
  explicit Watchdog(std::function<void()> last_words);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  /// Never returns once the last words have begun.
  ~Watchdog();

 private:
  std::promise<void> dismissal_;
  std::thread thread_;
};

}  // namespace treadle::cli
