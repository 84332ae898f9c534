#include "call.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include <treadle/core/team.hpp>

namespace treadle::python {
namespace {

const int kThreadsAtImport = detail::Team().size();

// Never destroyed, since a daemon thread may use it while the process exits.
LockQueue& calls_and_forks = *new LockQueue();
thread_local std::optional<Lock> fork_lock;
thread_local bool is_guarded = false;

/// Python code runs inside a call only as a signal handler, which would deadlock on its own thread.
LockQueue& queue_unless_guarded() {
  if (is_guarded) {
    throw std::runtime_error(
        "a signal handler cannot fork, or use a matrix or a solver, while the "
        "call of Treadle that it interrupted is unfinished");
  }
  return calls_and_forks;
}

}  // namespace

int Threads::to_build_for() const {
  return asked != 0 ? asked : std::max(kThreadsAtImport, detail::Team().size());
}

int Threads::limit_now() const {
  return detail::Team(asked).size();
}

Call::Call(Threads threads) : supervision_(threads.limit_now(), [this] { poll_signals(); }) {}

void Call::poll_signals() {
  // Getting the GIL from a busy thread takes 5 ms.
  constexpr std::chrono::milliseconds kSignalPollInterval(100);
  if (Clock::now() - last_poll_ < kSignalPollInterval) return;
  released_.handle_signals();
  last_poll_ = Clock::now();
}

ForkGuard::ForkGuard() : lock_(queue_unless_guarded(), LockMode::shared) {
  is_guarded = true;
}

ForkGuard::~ForkGuard() {
  is_guarded = false;
}

void ForkGuard::register_with_interpreter() {
  namespace nb = nanobind;
  const auto before = [] { fork_lock.emplace(queue_unless_guarded(), LockMode::fork); };
  const auto in_parent = [] { fork_lock.reset(); };
  const auto in_child = [] {
    fork_lock.reset();
    calls_and_forks.clear();  // of the threads that were waiting
  };
  nb::module_::import_("os").attr("register_at_fork")(
      nb::arg("before") = nb::cpp_function(before),
      nb::arg("after_in_parent") = nb::cpp_function(in_parent),
      nb::arg("after_in_child") = nb::cpp_function(in_child));
}

}  // namespace treadle::python
