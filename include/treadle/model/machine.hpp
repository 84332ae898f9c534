// What the cost model knows of a machine: of one of its nodes, and of the way between two ranks.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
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

/// Of a storage format, over that of a core's `product`.
struct FormatSpeed {
  double cached = 1;
  double streamed = 1;  ///< from memory
};

/// The defaults are those of a typical machine with one core a node.
struct Machine {
  /// With one core busy, with two, and so on up to all that a node has.
  std::vector<CoreSpeed> cores{CoreSpeed()};
  std::optional<Network> network = std::nullopt;  ///< a typical one stands in for it
  double cache_bytes = 6.3e6;  ///< of a node: data of this size is read at a middling speed
  /// By the names of Matrix::format, without a block's size or "+dictionary".
  std::map<std::string, FormatSpeed, std::less<>> formats;
};

/// Times a product and a pass over memory on up to `threads` cores at once, and the cache and each
/// format on one, with about 400 MB in all. Nothing else should be running. The network is not
/// measured.
Machine measure_machine(ThreadOptions options = {});

}  // namespace treadle
