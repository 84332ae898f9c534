#include "comm/communicator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

#include "core/failures.hpp"

namespace treadle::detail {
namespace {

enum class Kind : std::uint8_t { other, out_of_memory, declined, not_definite };

/// An exception, as it travels.
struct Failure {
  std::string message;
  struct {
    Kind kind = Kind::other;
    std::int64_t detail = 0;  // the cause of Declined, or the row of NotPositiveDefinite
  } type;
};

/// Marks an exception that every rank of `group` is throwing.
struct SharedBy {
  const void* group;
};

template <class Exception>
struct Shared final : Exception, SharedBy {
  Shared(const Exception& error, const void* by) : Exception(error), SharedBy{by} {}
};

Failure failure_in(const std::exception_ptr& thrown) try {
  if (thrown) std::rethrow_exception(thrown);
  return {};
} catch (const std::bad_alloc&) {
  return {"out of memory", {Kind::out_of_memory}};
} catch (const OutOfMemory& error) {
  return {error.what(), {Kind::out_of_memory}};
} catch (const Declined& error) {
  return {error.what(), {Kind::declined, static_cast<std::int64_t>(error.cause())}};
} catch (const NotPositiveDefinite& error) {
  return {error.what(), {Kind::not_definite, error.row()}};
} catch (const std::exception& error) {
  return {error.what()};
} catch (...) {
  return {"an exception that is no std::exception"};
}

[[noreturn]] void throw_shared(const Failure& failure, const void* group) {
  const auto [kind, detail] = failure.type;
  if (kind == Kind::out_of_memory) throw Shared(OutOfMemory(failure.message), group);
  if (kind == Kind::not_definite) throw Shared(NotPositiveDefinite(failure.message, detail), group);
  if (kind == Kind::declined)
    throw Shared(Declined(static_cast<Declined::Cause>(detail), failure.message), group);
  throw Shared(Error(failure.message), group);
}

void broadcast_text(const Transport& transport, std::string& text, int from) {
  std::size_t length = text.size();
  transport.broadcast(std::as_writable_bytes(std::span(&length, 1)), from);
  text.resize(length);
  transport.broadcast(std::as_writable_bytes(std::span(text)), from);
}

}  // namespace

Communicator::Communicator(std::shared_ptr<const Transport> transport)
    : group_(std::make_shared<Group>(Group{std::move(transport), nullptr, {}})),
      rank_(group_->transport->rank()),
      size_(group_->transport->size()) {}

void Communicator::together(const std::function<void()>& work) const {
  if (!group_) {
    work();
    return;
  }
  const auto keep = [&] {
    if (!group_->failure) group_->failure = std::current_exception();
  };
  try {
    work();
  } catch (const SharedBy& error) {
    if (error.group == group_.get()) throw;
    keep();
  } catch (...) {
    keep();
  }
  check();
}

bool Communicator::within_memory(const std::function<void()>& work) const {
  check();  // a rank that failed before this call has left, so the others must not go on
  try {
    together(work);
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  } catch (const OutOfMemory&) {
    return false;
  }
}

Communicator::Check Communicator::pack(std::span<const double> values) const {
  Check check{};
  std::ranges::copy(values, check.begin());
  check.back() = group_ && group_->failure ? 1 : 0;
  return check;
}

void Communicator::unpack(const Check& sums, std::span<double> values) const {
  if (sums.back() > 0) throw_first_failure();
  std::copy_n(sums.begin(), values.size(), values.begin());
}

void Communicator::throw_first_failure() const {
  std::int64_t complement = group_->failure ? ~rank_ : ~size_;  // largest for the lowest rank
  transport().max({&complement, 1});
  const auto lowest = static_cast<int>(~complement);
  Failure failure = failure_in(std::exchange(group_->failure, nullptr));
  broadcast_text(transport(), failure.message, lowest);
  transport().broadcast(std::as_writable_bytes(std::span(&failure.type, 1)), lowest);
  if (lowest > 0) failure.message = fmt::format("on rank {}: {}", lowest, failure.message);
  throw_shared(failure, group_.get());
}

void Communicator::check_same(std::initializer_list<Named> values) const {
  if (!group_) return;
  // max(~v) = ~min(v), so one allreduce gives both ends.
  std::vector<std::int64_t> most;
  for (const Named& each : values) most.insert(most.end(), {~each.value, each.value});
  check();
  transport().max(most);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (~most[2 * i] == most[2 * i + 1]) continue;
    throw Error(fmt::format("{} must be the same on every rank, but runs from {} to {}",
                            values.begin()[i].name, ~most[2 * i], most[2 * i + 1]));
  }
}

void Communicator::sum(std::span<double> values) const {
  if (!group_) return;
  const bool fits = values.size() < Check().size();
  const std::span<double> carried = values.first(fits ? values.size() : 0);
  Check check = pack(carried);
  transport().sum(check);
  unpack(check, carried);
  if (!fits) transport().sum(values);
}

std::int64_t Communicator::total(std::int64_t own) const {
  auto value = static_cast<double>(own);
  sum({&value, 1});
  return static_cast<std::int64_t>(value);
}

double Communicator::max(double own) const {
  return std::ranges::max(all_gather(own));
}

std::vector<double> Communicator::all_gather_v(std::span<const double> own) const {
  const std::vector sizes = all_gather(own.size());
  std::vector<double> all(std::reduce(sizes.begin(), sizes.end()));
  std::ranges::copy(own, all.data() + std::reduce(sizes.begin(), sizes.begin() + rank_));
  sum(all);
  return all;
}

std::vector<std::int64_t> Communicator::all_to_all(std::vector<std::int64_t> for_each_rank) const {
  check();
  if (group_) transport().all_to_all(for_each_rank);
  return for_each_rank;
}

void Communicator::broadcast(std::span<std::byte> bytes) const {
  check();
  if (group_) transport().broadcast(bytes, 0);
}

std::string Communicator::broadcast(std::string text) const {
  check();
  if (group_) broadcast_text(transport(), text, 0);
  return text;
}

PendingSum::PendingSum(const Communicator& comm, std::span<const double> values)
    : comm_(comm),
      check_(comm.pack(values)),
      channel_(comm.group_ ? comm.transport().open_channel() : nullptr) {
  if (channel_) channel_->start_sum(check_);
}

PendingSum::~PendingSum() {
  if (channel_) channel_->wait();
}

void PendingSum::finish(std::span<double> sums) {
  if (channel_) channel_->wait();
  comm_.unpack(check_, sums);
}

}  // namespace treadle::detail
