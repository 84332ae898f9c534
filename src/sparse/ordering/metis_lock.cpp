#include "sparse/ordering/metis_lock.hpp"

#include <cstdlib>
#include <latch>
#include <new>
#include <system_error>

namespace treadle::detail {

MetisLock::MetisLock() {
  sigaction(SIGABRT, nullptr, &on_abort_);
  sigaction(SIGTERM, nullptr, &on_terminate_);
  sigset_t terminate{};
  sigemptyset(&terminate);
  sigaddset(&terminate, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &terminate, &callers_mask_);
  try {
    signal_thread_ = std::jthread([this](const std::stop_token& stop) { receive_sigterm(stop); });
  } catch (const std::system_error&) {
    pthread_sigmask(SIG_SETMASK, &callers_mask_, nullptr);
    throw std::bad_alloc();
  }
  callers_generator_ = initstate(1, generator_.data(), generator_.size());
}

MetisLock::~MetisLock() {
  signal_thread_ = {};
  setstate(callers_generator_);
  sigaction(SIGABRT, &on_abort_, nullptr);
  sigaction(SIGTERM, &on_terminate_, nullptr);
  pthread_sigmask(SIG_SETMASK, &callers_mask_, nullptr);
}

void MetisLock::receive_sigterm(const std::stop_token& stop) const {
  for (struct sigaction now = on_terminate_; now.sa_handler == on_terminate_.sa_handler;) {
    if (stop.stop_requested()) return;
    std::this_thread::yield();
    sigaction(SIGTERM, nullptr, &now);
  }
  sigaction(SIGTERM, &on_terminate_, nullptr);
  pthread_sigmask(SIG_SETMASK, &callers_mask_, nullptr);
  std::latch ended(1);
  const std::stop_callback on_stop(stop, [&] { ended.count_down(); });
  ended.wait();
}

}  // namespace treadle::detail
