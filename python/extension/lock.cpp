#include "lock.hpp"

#include <nanobind/nanobind.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "gil.hpp"

namespace treadle::python {

Lock::Lock(LockQueue& queue, LockMode mode) : queue_(queue), mode_(mode) {
  constexpr std::chrono::microseconds kPollInterval(200);
  if (std::ranges::count(queue_, owner_, &Lock::owner_) > 0)
    throw std::runtime_error("a callback cannot use the solver that is calling it");
  queue_.push_back(this);
  while (!is_granted()) {
    if (mode_ != LockMode::fork && PyErr_CheckSignals() != 0) {
      std::erase(queue_, this);
      throw Interrupted();
    }
    const WithoutGil released;
    std::this_thread::sleep_for(kPollInterval);
  }
}

Lock::~Lock() {
  std::erase(queue_, this);
}

bool Lock::is_granted() const {
  const auto shares = [this](const Lock* other) {
    return mode_ == LockMode::shared && other->mode_ == LockMode::shared;
  };
  return std::all_of(queue_.begin(), std::ranges::find(queue_, this), shares);
}

}  // namespace treadle::python
