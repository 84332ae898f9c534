// The time of an element-wise scan across ranks, and the packet count that makes it least.
#pragma once

#include <algorithm>
#include <cmath>

#include <treadle/model/machine.hpp>

namespace treadle::detail {

struct ScanModel {
  int ranks;
  double bytes;
  Link link;

  double rounds() const { return std::ceil(std::log2(ranks)); }

  double hypercube_seconds() const { return rounds() * link.seconds(bytes); }

  /// The first packet goes up and down the tree. A rank receives two copies of each on the way up
  /// and sends two on the way down, while its third transfer runs in the other direction.
  double tree_seconds(double packets) const {
    return (first_packet_steps() + kStepsPerPacket * (packets - 1)) * link.seconds(bytes / packets);
  }

  double best_packets() const {
    const double spare_steps = std::max(0.0, first_packet_steps() - kStepsPerPacket);
    const double best = spare_steps * bytes / link.bandwidth / (kStepsPerPacket * link.latency);
    return std::max(1.0, std::round(std::sqrt(best)));
  }

 private:
  static constexpr double kStepsPerPacket = 4;
  double first_packet_steps() const { return 4 * rounds() - 2; }
};

}  // namespace treadle::detail
