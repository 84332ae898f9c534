#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

namespace treadle::detail {

/// Where one thread sleeps. Waking a thread that is not asleep costs one load.
///
/// std::atomic::wait yields first, which on a busy machine gives up a whole time slice.
class Sleeper {
 public:
  /// Returns on `wake`, or at once if `is_due()`. Whoever makes that true must do so by a
  /// sequentially consistent write, and then call `wake`.
  template <class IsDue>
  void sleep_unless(const IsDue& is_due) {
    asleep_ = 1;
    if (is_due()) asleep_ = 0;
    while (asleep_ == 1) syscall(SYS_futex, &asleep_, FUTEX_WAIT_PRIVATE, 1, nullptr);
  }

  bool is_asleep() const { return asleep_ == 1; }

  /// Returns whether the thread was asleep.
  bool wake() {
    if (!is_asleep() || asleep_.exchange(0) == 0) return false;
    syscall(SYS_futex, &asleep_, FUTEX_WAKE_PRIVATE, 1);
    return true;
  }

 private:
  std::atomic<int> asleep_ = 0;
};

/// Tells the processor that this is a spin loop, so that it favours the core's other thread.
inline void cpu_relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

}  // namespace treadle::detail
