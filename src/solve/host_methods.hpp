// How each method runs on the processors.
#pragma once

#include "solve/host_system.hpp"

namespace treadle::detail {

template <Scalar T>
Ending run_on_host(const HostSystem<T>& system, const Stage<T>& stage, RowScaling scaling,
                   const Cycle<T>& cycle, std::optional<const T*> gradient,
                   const LsmrMonitor& monitor);

}  // namespace treadle::detail
