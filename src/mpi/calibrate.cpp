#include "mpi/calibrate.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <treadle/core/buffer.hpp>
#include <treadle/mpi/job.hpp>

#include "core/os/affinity.hpp"
#include "core/os/processors.hpp"
#include "core/timing.hpp"
#include "model/node_speeds.hpp"

namespace treadle::detail {
namespace {

constexpr std::int64_t kLongBytes = 2 << 20;
constexpr int kLongRuns = 11;
constexpr int kShortRuns = 201;
constexpr int kBurst = 32;
constexpr int kSwapBatches = 5;
constexpr int kSwapsPerBatch = 4;

/// Each end sends on what it last received. A product sends fresh values too, and an array that
/// never changed would still be in the other end's cache.
class PingPong {
 public:
  explicit PingPong(const MpiCommunicator& comm)
      : is_first_(comm.rank() == 0), peer_(is_first_ ? comm.size() - 1 : 0), messages_(comm) {}

  Network measure() {
    Network found;
    const double trip = median_seconds(kShortRuns, [&] { round_trip(1, 1); });
    const double burst = median_seconds(kShortRuns, [&] { round_trip(1, kBurst); });
    const double long_trip = median_seconds(kLongRuns, [&] { round_trip(kLongBytes, 1); });
    found.link = {trip / 2, kLongBytes / std::max(long_trip / 2 - trip / 2, long_trip / 4)};
    found.gap = std::max(0.0, burst - trip) / (2 * (kBurst - 1));

    const double swap = swap_seconds(0);
    const double busy_swap = swap_seconds(swap);
    found.swap_bandwidth = kLongBytes / std::max(swap - found.link.latency, swap / 2);
    found.overlap = std::clamp(2 - busy_swap / swap, 0.0, 1.0);
    return found;
  }

 private:
  void round_trip(std::int64_t bytes, int count) {
    for (const bool sends : {is_first_, !is_first_}) {
      for (int i = 0; i < count; ++i) {
        sends ? messages_.send(peer_, out_.data(), bytes)
              : messages_.receive(peer_, in_.data() + i * bytes, bytes);
      }
      messages_.wait();
      if (!sends) std::swap(in_, out_);
    }
  }

  /// The ends can fall out of step, so that short and long swaps alternate: hence the batches.
  double swap_seconds(double busy_seconds) {
    const auto batch = [&] {
      for (int i = 0; i < kSwapsPerBatch; ++i) swap_during(busy_seconds);
    };
    return median_seconds(kSwapBatches, batch) / kSwapsPerBatch;
  }

  void swap_during(double seconds) {
    messages_.receive(peer_, in_.data(), kLongBytes).send(peer_, out_.data(), kLongBytes);
    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    while (std::chrono::steady_clock::now() < end) {
    }
    messages_.wait();
    std::swap(in_, out_);
  }

  bool is_first_;
  int peer_;
  Messages messages_;
  Buffer<char> in_{kLongBytes, 0};
  Buffer<char> out_{kLongBytes, 0};
};

}  // namespace

Network measure_network(const MpiCommunicator& comm) {
  std::optional<PingPong> end;
  if (comm.rank() == 0 || comm.rank() == comm.size() - 1) end.emplace(comm);
  comm.check();
  return comm.broadcast(end ? end->measure() : Network());
}

}  // namespace treadle::detail

treadle::Machine treadle::mpi::measure_machine(MPI_Comm ranks, ThreadOptions options) {
  using namespace detail;
  const MpiCommunicator comm = own_duplicate(ranks);
  std::optional<Network> network;
  if (comm.size() > 1) network = comm.together([&] { return measure_network(comm); });
  Machine machine;
  comm.attempt([&] {
    if (!comm.is_root()) return;
    // mpirun may have bound this rank to one core, and it is to measure the whole node.
    const Unpinned unpinned;
    const int cores = node_processors();
    machine = measure_node(options.threads > 0 ? std::min(options.threads, cores) : cores);
  });
  comm.rest_until_all_come();
  comm.check();
  machine.network = network;
  return machine;
}
