#pragma once

#include <array>
#include <csignal>
#include <cstdint>
#include <mutex>
#include <thread>

namespace treadle::detail {

/// Lives for one call of METIS on this thread. Calls take turns, and leave `rand` and the signal
/// handlers as they found them.
///
/// METIS answers SIGTERM by a long jump, which crashes any other thread and can leave this one
/// holding a lock. So this thread blocks the signal, while a second puts the program's own handler
/// back as soon as METIS has replaced it, and stands by to receive it.
class MetisTurn {
 public:
  MetisTurn();
  MetisTurn(const MetisTurn&) = delete;
  MetisTurn& operator=(const MetisTurn&) = delete;
  ~MetisTurn();

 private:
  void stand_by(const std::stop_token& stop) const;

  static inline std::mutex turn;
  std::scoped_lock<std::mutex> lock_{turn};
  struct sigaction on_abort_{};
  struct sigaction on_terminate_{};
  sigset_t callers_mask_{};
  std::jthread deputy_;
  alignas(std::int32_t) std::array<char, 128> generator_{};
  char* callers_generator_ = nullptr;
};

}  // namespace treadle::detail
