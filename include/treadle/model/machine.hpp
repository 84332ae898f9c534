// What the cost model knows of a machine: of one of its nodes, and of the way between two ranks.
#pragma once

#include <optional>
#include <vector>

#include <treadle/core/options.hpp>

namespace treadle {

/// A message of m bytes takes latency + m / bandwidth.
struct Link {
  double latency = 2e-6;
  double bandwidth = 5e9;

  double seconds(double bytes) const { return latency + bytes / bandwidth; }
};

struct Network {
  Link link;
  double swap_bandwidth = 5e9;  ///< each way, while both ends send
  double gap = 5e-7;            ///< the seconds that each further message of a burst adds
  double overlap = 0;           ///< the share of a transfer that computing can hide
};

/// Of each core, while a certain number of a node's cores are busy.
struct CoreSpeed {
  double product = 2.5e9;  ///< the format planner's cycles, a second
  double memory = 1e10;    ///< bytes a second
};

/// The defaults are those of a typical machine with one core a node.
struct Machine {
  /// With one core busy, with two, and so on up to all that a node has.
  std::vector<CoreSpeed> cores{CoreSpeed()};
  std::optional<Network> network = std::nullopt;  ///< a typical one stands in for it
};

/// Times a product and a pass over memory on up to `threads` cores at once, with about 200 MB in
/// all. Nothing else should be running. The network is not measured.
Machine measure_machine(ThreadOptions options = {});

}  // namespace treadle
