#include "interrupt.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "commands.hpp"
#include "console.hpp"

namespace treadle::cli {
namespace {

// A signal handler cannot wake a thread portably, so the thread looks.
constexpr std::chrono::milliseconds kBetweenLooks{100};
constexpr std::chrono::seconds kPatience{1};

std::atomic<bool> interrupted;

void keep_watch(const std::future<void>& dismissal, const std::function<void()>& last_words) {
  while (!interrupted) {
    if (dismissal.wait_for(kBetweenLooks) == std::future_status::ready) return;
  }
  if (dismissal.wait_for(kPatience) == std::future_status::ready) return;
  try {
    last_words();
  } catch (const std::exception& error) {
    tell(error.what());
  }
  std::_Exit(static_cast<int>(Status::not_solved));  // `exit` would destroy what is still in use
}

}  // namespace

CaughtInterrupt::CaughtInterrupt()
    : previous_(std::signal(SIGINT, [](int) { interrupted = true; })) {
  if (previous_ == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

CaughtInterrupt::~CaughtInterrupt() {
  std::signal(SIGINT, previous_);
}

bool CaughtInterrupt::happened() {
  return interrupted;
}

Watchdog::Watchdog(std::function<void()> last_words) {
  try {
    thread_ = std::thread(keep_watch, dismissal_.get_future(), std::move(last_words));
  } catch (const std::system_error&) {
    tell("warning: no thread can be started, so Ctrl-C acts only between iterations");
  }
}

Watchdog::~Watchdog() {
  dismissal_.set_value();
  if (thread_.joinable()) thread_.join();
}

}  // namespace treadle::cli
