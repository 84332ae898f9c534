// The processes that share a job, and how an exception on one of them reaches all.
//
// Every collective call starts with the same short allreduce, which also counts the ranks that have
// failed. A rank that throws unwinds to the nearest `together` and joins that allreduce from there.
// So whichever call the others have reached, they learn of it and throw too. Only Messages go
// unchecked: between a check and a message, whatever may throw must run in `attempt`.
#pragma once

#include <any>
#include <array>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "comm/transport.hpp"

namespace treadle::detail {

/// Copies are the same group. Calls are collective unless they say otherwise.
class Communicator {
 public:
  /// This process alone. Nothing is sent, and exceptions pass as they are.
  Communicator() = default;
  explicit Communicator(std::shared_ptr<const Transport> transport);

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  /// Those that share this rank's memory, with itself. Not collective.
  int ranks_on_node() const { return group_ ? transport().ranks_on_node() : 1; }

  /// The group keeps one value for the layers above it, like an attribute in MPI. Not collective.
  void set_attribute(std::any value) const { group_->attribute = std::move(value); }
  /// Null unless it is a V.
  template <class V>
  const V* attribute() const {
    return group_ ? std::any_cast<V>(&group_->attribute) : nullptr;
  }

  /// Runs `work`. If it throws on any rank, all throw an Error with the message of the lowest such
  /// rank, and its number unless that is 0. NotPositiveDefinite and Declined keep their type, and
  /// std::bad_alloc becomes OutOfMemory.
  void together(const std::function<void()>& work) const;
  /// The same for work that returns a value.
  template <class Work, class Result = std::invoke_result_t<Work>>
    requires(!std::is_void_v<Result>)
  Result together(const Work& work) const {
    std::optional<Result> result;
    together([&] { result.emplace(work()); });
    return std::move(result).value();  // NOLINT(*-optional-access): value() checks
  }

  /// The same, but returns false if memory ran out in `work`.
  bool within_memory(const std::function<void()>& work) const;

  /// Runs `work`, which is not collective, and keeps what it throws for the next check. Until then
  /// no more is attempted.
  template <class Work>
  void attempt(const Work& work) const {
    if (!group_) return work();
    try {
      if (!group_->failure) work();
    } catch (...) {
      group_->failure = std::current_exception();
    }
  }
  /// Throws if any rank has failed.
  void check() const { sum({}); }

  struct Named {
    std::string_view name;
    std::int64_t value;
  };
  /// Throws an Error on all ranks unless they give the same values.
  void check_same(std::initializer_list<Named> values) const;

  /// Leaves every rank with the same sums.
  void sum(std::span<double> values) const;
  /// Exact below 2^53.
  std::int64_t total(std::int64_t own) const;
  bool any(bool own) const { return total(own ? 1 : 0) > 0; }
  bool all(bool own) const { return !any(!own); }
  double max(double own) const;

  template <class V>
  std::vector<V> all_gather(const V& own) const {
    std::vector<V> all(size_, own);
    check();
    if (group_) transport().all_gather(std::as_writable_bytes(std::span(all)));
    return all;
  }
  /// An allreduce by the + of V, in the order of the ranks.
  template <class V>
  V reduce(const V& own) const {
    const std::vector<V> all = all_gather(own);
    return std::accumulate(all.begin() + 1, all.end(), all.front());
  }
  /// The values of all ranks, one after another.
  std::vector<double> all_gather_v(std::span<const double> own) const;
  /// Element r goes to rank r.
  std::vector<std::int64_t> all_to_all(std::vector<std::int64_t> for_each_rank) const;

  /// From the root.
  void broadcast(std::span<std::byte> bytes) const;
  std::string broadcast(std::string text) const;
  template <class V>
    requires std::is_trivially_copyable_v<V> && std::is_aggregate_v<V>
  V broadcast(V value) const {
    broadcast(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

 private:
  friend class Messages;
  friend class PendingSum;

  /// Up to seven values, and the number of failures. All checks have this one length.
  using Check = std::array<double, 8>;

  struct Group {
    std::shared_ptr<const Transport> transport;
    std::exception_ptr failure;
    std::any attribute;
  };

  const Transport& transport() const { return *group_->transport; }
  Check pack(std::span<const double> values) const;
  void unpack(const Check& sums, std::span<double> values) const;
  [[noreturn]] void throw_first_failure() const;

  std::shared_ptr<Group> group_;
  int rank_ = 0;
  int size_ = 1;
};

/// Messages in flight, among ranks that have a transport. Those between two ranks arrive in the
/// order in which they were started, and both ends give the same length. Their memory must not be
/// touched until `wait` has returned.
class Messages {
 public:
  explicit Messages(const Communicator& comm) : channel_(comm.transport().open_channel()) {}

  template <class T>
  Messages& send(int to, const T* values, std::int64_t count) {
    channel_->start_send(to, std::as_bytes(std::span(values, count)));
    return *this;
  }
  template <class T>
  Messages& receive(int from, T* values, std::int64_t count) {
    channel_->start_receive(from, std::as_writable_bytes(std::span(values, count)));
    return *this;
  }
  void wait() { channel_->wait(); }

 private:
  std::unique_ptr<Channel> channel_;
};

/// A sum of up to seven values that travels during other work. Like a message, it must start where
/// no rank can have thrown.
class PendingSum {
 public:
  PendingSum(const Communicator& comm, std::span<const double> values);
  PendingSum(const PendingSum&) = delete;
  PendingSum& operator=(const PendingSum&) = delete;
  ~PendingSum();

  void finish(std::span<double> sums);

 private:
  const Communicator& comm_;
  Communicator::Check check_;
  std::unique_ptr<Channel> channel_;
};

}  // namespace treadle::detail
