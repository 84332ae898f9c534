#pragma once

#include <array>
#include <csignal>
#include <cstdint>
#include <mutex>
#include <thread>

namespace treadle::detail {

/// Held for one call of METIS. It serialises the calls, and restores `rand` and the signal
/// handlers.
///
/// METIS's SIGTERM handler calls longjmp, which crashes any other thread and can leave this one
/// holding a lock. So this thread blocks the signal, while a second restores the program's handler
/// as soon as METIS has replaced it, and waits to receive the signal.
class MetisLock {
 public:
  MetisLock();
  MetisLock(const MetisLock&) = delete;
  MetisLock& operator=(const MetisLock&) = delete;
  ~MetisLock();

 private:
  void receive_sigterm(const std::stop_token& stop) const;

  static inline std::mutex mutex;
  std::scoped_lock<std::mutex> lock_{mutex};
  struct sigaction on_abort_{};
  struct sigaction on_terminate_{};
  sigset_t callers_mask_{};
  std::jthread signal_thread_;
  alignas(std::int32_t) std::array<char, 128> generator_{};
  char* callers_generator_ = nullptr;
};

}  // namespace treadle::detail
