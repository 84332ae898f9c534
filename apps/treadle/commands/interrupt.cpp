#include "commands/interrupt.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "commands/commands.hpp"
#include "output/console.hpp"

namespace treadle::cli {
namespace {

// A signal handler cannot wake a thread portably, so the thread polls.
constexpr std::chrono::milliseconds kPollInterval{100};
constexpr std::chrono::seconds kTimeout{1};

std::atomic<bool> got_sigint;

void watch(const std::future<void>& cancelled, const std::function<void()>& on_timeout) {
  while (!got_sigint) {
    if (cancelled.wait_for(kPollInterval) == std::future_status::ready) return;
  }
  if (cancelled.wait_for(kTimeout) == std::future_status::ready) return;
  try {
    on_timeout();
  } catch (const std::exception& error) {
    tell(error.what());
  }
  std::_Exit(static_cast<int>(Status::not_solved));  // `exit` would destroy what is still in use
}

}  // namespace

InterruptGuard::InterruptGuard() : previous_(std::signal(SIGINT, [](int) { got_sigint = true; })) {
  if (previous_ == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

InterruptGuard::~InterruptGuard() {
  std::signal(SIGINT, previous_);
}

bool InterruptGuard::interrupted() {
  return got_sigint;
}

Watchdog::Watchdog(std::function<void()> on_timeout) {
  try {
    thread_ = std::thread(watch, cancel_.get_future(), std::move(on_timeout));
  } catch (const std::system_error&) {
    tell("warning: no thread can be started, so Ctrl-C acts only between iterations");
  }
}

Watchdog::~Watchdog() {
  cancel_.set_value();
  if (thread_.joinable()) thread_.join();
}

}  // namespace treadle::cli
