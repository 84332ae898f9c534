// A fair readers-writer lock whose state the GIL guards. So it costs nothing when uncontended,
// Ctrl-C interrupts a wait for it, and a fork never finds it half changed.
#pragma once

#include <cstdint>
#include <thread>
#include <vector>

namespace treadle::python {

/// `fork` is exclusive, but its wait leaves signals pending, because Python ignores an exception
/// from a fork hook and forks anyway.
enum class LockMode : std::uint8_t { shared, exclusive, fork };

class Lock;

/// The holders of the lock, and then the waiters in order of arrival.
using LockQueue = std::vector<const Lock*>;

/// Holds the lock while it lives. It is made and destroyed under the GIL, which it releases to
/// wait. It throws if this thread holds it already.
class Lock {
 public:
  Lock(LockQueue& queue, LockMode mode);
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();

 private:
  bool is_granted() const;

  LockQueue& queue_;
  LockMode mode_;
  std::thread::id owner_ = std::this_thread::get_id();
};

}  // namespace treadle::python
