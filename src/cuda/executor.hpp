#pragma once

#include <cstdint>

#include <treadle/cuda/detail/runtime.hpp>

#include "solve/executor.hpp"

namespace treadle::detail::gpu {

/// For a square system on the current device. It borrows `stream`, which may change whenever the
/// work on it is over. Throws Error if the tables have no code for what is named.
template <DeviceScalar T>
AnyExecutor<T> device_executor(std::int64_t size, Method method, Preconditioner preconditioner,
                               const Team& team, const Stream& stream);

}  // namespace treadle::detail::gpu
