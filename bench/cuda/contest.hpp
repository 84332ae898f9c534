// What the sections of the GPU's benchmark share. All work goes to the default stream.
#pragma once

#include <string>

#include <treadle/sparse/csr.hpp>

#include "cuda/array.hpp"
#include "harness/timing.hpp"

namespace bench {

namespace gpu = treadle::detail::gpu;
using gpu::DeviceArray;

inline constexpr auto kStream = nullptr;
inline constexpr int kRounds = 5;

/// The median seconds of Treadle, and of the best way to use its peer.
struct Duel {
  double treadle;
  double peer;
  std::string peer_name;
};

/// Seconds for the work that `queue()` starts, where the device is never left waiting for more.
template <class Queue>
double time_on_device(const Queue& queue) {
  return take_turn([&](std::int64_t calls) {
    return seconds_of([&] {
      for (std::int64_t call = 0; call < calls; ++call) queue();
      gpu::wait_for(kStream);
    });
  });
}

/// The sum scan of that many `uint32`, against CUB's.
Duel race_scan(std::int64_t size);

/// An iteration of CG with multigrid, against the same on all cores of the host.
Duel race_multigrid(const treadle::Csr<double>& a);

}  // namespace bench
