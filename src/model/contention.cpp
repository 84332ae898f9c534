#include "model/contention.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <treadle/core/error.hpp>

#include "model/tuning.hpp"

namespace treadle::detail {

void check_machine(const Machine& machine) {
  const auto [link, swap_bandwidth, gap, overlap] = machine.network.value_or(Network());
  const auto runs = [](CoreSpeed core) { return core.product > 0 && core.memory > 0; };
  const auto multiplies = [](FormatSpeed speed) { return speed.cached > 0 && speed.streamed > 0; };
  const bool is_valid = !machine.cores.empty() && std::ranges::all_of(machine.cores, runs) &&
                        std::ranges::all_of(std::views::values(machine.formats), multiplies) &&
                        machine.cache_bytes > 0 && link.bandwidth > 0 && swap_bandwidth > 0 &&
                        link.latency >= 0 && gap >= 0 && 0 <= overlap && overlap <= 1;
  if (!is_valid) {
    throw Error(
        "a machine needs a core, a cache, speeds above 0, times of 0 or more, and an overlap from "
        "0 to 1");
  }
}

Contention::Contention(const Machine& machine, int ranks, double bytes)
    : machine_(machine), busy_(std::min(ranks, static_cast<int>(machine.cores.size()))) {
  const double held = machine.cache_bytes / kCacheSpread;
  const double lost = machine.cache_bytes * kCacheSpread;
  streamed_ = std::clamp((bytes * busy_ / ranks - held) / (lost - held), 0.0, 1.0);
}

CoreSpeed Contention::core() const {
  const CoreSpeed& alone = machine_.cores.front();
  const CoreSpeed& among = machine_.cores[busy_ - 1];
  return {std::lerp(alone.product, among.product, streamed_),
          std::lerp(alone.memory, among.memory, streamed_)};
}

double Contention::cycles(std::string_view format, double cached, double streamed) const {
  const auto found = machine_.formats.find(family_of(format));
  const FormatSpeed speed = found == machine_.formats.end() ? FormatSpeed() : found->second;
  return std::lerp(cached / speed.cached, streamed / speed.streamed, streamed_);
}

std::string_view family_of(std::string_view format) {
  const std::string_view family = format.substr(0, format.find_first_of("+0123456789"));
  return family.ends_with('-') ? family.substr(0, family.size() - 1) : family;
}

}  // namespace treadle::detail
