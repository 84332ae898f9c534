#include "call.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include <treadle/core/team.hpp>

namespace treadle::python {
namespace {

namespace nb = nanobind;

const int kThreadsAtImport = detail::Team().size();

// Never destroyed, since a daemon thread may use it while the process exits.
LockQueue& calls_and_forks = *new LockQueue();
thread_local std::optional<Lock> fork_lock;
thread_local Call* innermost = nullptr;
nb::handle bars;

/// Where this thread is, as a ForkGuard sees it.
enum class Place : std::uint8_t { outside, library, callback };
thread_local Place place = Place::outside;

/// The library may hold its own locks there, so the thread would wait for itself.
[[noreturn]] void refuse_reentry() {
  throw std::runtime_error(
      "a signal handler cannot use a matrix or a solver, and neither it nor a callback can fork, "
      "while the call of Treadle that it interrupted is unfinished");
}

}  // namespace

int Threads::to_build_for() const {
  return asked != 0 ? asked : std::max(kThreadsAtImport, detail::Team().size());
}

int Threads::limit_now() const {
  return detail::Team(asked).size();
}

Call::Call(Threads threads)
    : outer_(innermost), supervision_(threads.limit_now(), [this] { poll(); }) {
  innermost = this;
  released_.emplace();
}

Call::~Call() {
  released_.reset();
  innermost = outer_;
  if (!bar_.is_valid()) return;
  const nb::error_scope pending;
  try {
    bar_.attr("close")();
  } catch (nb::python_error& error) {
    error.discard_as_unraisable(bar_);
  }
}

void Call::reach(const Stage& stage) {
  innermost->stage_ = stage;
}

void Call::call_back(detail::FunctionRef<void()> work) {
  const Place before = std::exchange(place, Place::callback);
  try {
    innermost->released_.value().with_gil(work);  // NOLINT(*-optional-access): value() checks
  } catch (...) {
    place = before;
    throw;
  }
  place = before;
}

void Call::register_with_module(nb::module_& core) {
  bars = nb::module_::import_("contextvars")
             .attr("ContextVar")("bar", nb::arg("default") = nb::none())
             .release();
  core.attr("bar") = bars;
}

void Call::poll() {
  // Getting the GIL from a busy thread takes 5 ms.
  constexpr std::chrono::milliseconds kPollInterval(100);
  if (Clock::now() - last_poll_ < kPollInterval) return;
  // NOLINTNEXTLINE(*-optional-access): value() checks
  released_.value().with_gil([&] {
    if (PyErr_CheckSignals() != 0) throw Interrupted();
    nb::object bar = bars.attr("get")();
    if (bar.is_none() || outer_) return;
    bar_ = std::move(bar);
    bar_.attr("draw")(stage_.name, stage_.share, stage_.iterations, stage_.residual);
  });
  last_poll_ = Clock::now();
}

ForkGuard::ForkGuard() {
  if (place == Place::library) refuse_reentry();
  if (place == Place::outside) lock_.emplace(calls_and_forks, LockMode::shared);
  place = Place::library;
}

ForkGuard::~ForkGuard() {
  place = lock_ ? Place::outside : Place::callback;
}

void ForkGuard::register_with_interpreter() {
  const auto before = [] {
    if (place != Place::outside) refuse_reentry();
    fork_lock.emplace(calls_and_forks, LockMode::fork);
  };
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
