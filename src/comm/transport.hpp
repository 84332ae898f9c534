// The message passing that a Communicator needs (see src/mpi). A call that fails ends the
// job.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace treadle::detail {

/// Transfers that have been started, and end together.
class Channel {
 public:
  Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  virtual void start_send(int to, std::span<const std::byte> bytes) = 0;
  virtual void start_receive(int from, std::span<std::byte> bytes) = 0;
  virtual void start_sum(std::span<double> values) = 0;
  virtual void wait() = 0;
};

/// The collective calls work in place.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual int ranks_on_node() const = 0;
  virtual std::unique_ptr<Channel> open_channel() const = 0;

  virtual void sum(std::span<double> values) const = 0;
  virtual void max(std::span<std::int64_t> values) const = 0;
  /// Each rank gives its equal share.
  virtual void all_gather(std::span<std::byte> bytes) const = 0;
  virtual void all_to_all(std::span<std::int64_t> one_a_rank) const = 0;
  virtual void broadcast(std::span<std::byte> bytes, int from) const = 0;
};

}  // namespace treadle::detail
