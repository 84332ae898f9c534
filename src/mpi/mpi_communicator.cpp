#include "mpi/mpi_communicator.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <thread>

#include <treadle/core/error.hpp>
#include <treadle/mpi/job.hpp>

namespace treadle::detail {
namespace {

constexpr std::size_t kMostCount = std::size_t{1} << 30;

using SharedHandle = std::shared_ptr<const MPI_Comm>;

void check_usable(MPI_Comm callers) {
  if (!mpi_is_running()) throw Error("MPI is not running: call MPI_Init first");
  if (callers == MPI_COMM_NULL) throw Error("the communicator is MPI_COMM_NULL");
  int is_between_groups = 0;
  MPI_Comm_test_inter(callers, &is_between_groups);
  if (is_between_groups != 0) throw Error("the communicator is an intercommunicator");
}

SharedHandle duplicate_of(MPI_Comm callers) {
  check_usable(callers);
  const std::shared_ptr<MPI_Comm> handle(new MPI_Comm(MPI_COMM_NULL), [](MPI_Comm* duplicate) {
    if (mpi_is_running()) MPI_Comm_free(duplicate);
    delete duplicate;
  });
  MPI_Comm_dup(callers, handle.get());
  // A failed call ends the job, so none needs its status checked.
  MPI_Comm_set_errhandler(*handle, MPI_ERRORS_ARE_FATAL);
  return handle;
}

int count_on_node(MPI_Comm ranks) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int count = 1;
  MPI_Comm_size(node, &count);
  MPI_Comm_free(&node);
  return count;
}

/// What the caller's communicator keeps as an attribute.
struct Attached {
  std::atomic<bool> has_overlap = false;  // of two calls on this rank
  std::mutex mutex;                       // held for a whole call, and guards the rest
  std::optional<MpiCommunicator> comm;
  bool has_threads = false;  // any rank has MPI_THREAD_MULTIPLE
  bool is_refused = false;
};

Attached& attached_to(MPI_Comm callers) {
  check_usable(callers);
  static const int key = [] {
    const auto forget = [](MPI_Comm, int, void* held, void*) -> int {
      delete static_cast<Attached*>(held);
      return MPI_SUCCESS;
    };
    int made = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &made, nullptr);
    return made;
  }();
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  Attached* held = nullptr;
  int found = 0;
  MPI_Comm_get_attr(callers, key, static_cast<void*>(&held), &found);
  if (found == 0) MPI_Comm_set_attr(callers, key, held = new Attached);
  return *held;
}

/// Calls `work(data, count)` for pieces whose length fits an int.
template <class T, class Work>
void in_pieces(std::span<T> all, const Work& work) {
  for (std::size_t done = 0; done < all.size(); done += kMostCount) {
    work(all.data() + done, static_cast<int>(std::min(kMostCount, all.size() - done)));
  }
}

template <class R>
void combine_all(std::span<R> values, MPI_Datatype type, MPI_Op op, MPI_Comm ranks) {
  in_pieces(values,
            [&](R* data, int count) { MPI_Allreduce(MPI_IN_PLACE, data, count, type, op, ranks); });
}

class MpiChannel final : public Channel {
 public:
  explicit MpiChannel(MPI_Comm handle) : handle_(handle) {}

  void start_send(int to, std::span<const std::byte> bytes) override {
    in_pieces(bytes, [&](const std::byte* data, int count) {
      MPI_Isend(data, count, MPI_BYTE, to, 0, handle_, &requests_.emplace_back());
    });
  }

  void start_receive(int from, std::span<std::byte> bytes) override {
    in_pieces(bytes, [&](std::byte* data, int count) {
      MPI_Irecv(data, count, MPI_BYTE, from, 0, handle_, &requests_.emplace_back());
    });
  }

  void start_sum(std::span<double> values) override {
    in_pieces(values, [&](double* data, int count) {
      MPI_Iallreduce(MPI_IN_PLACE, data, count, MPI_DOUBLE, MPI_SUM, handle_,
                     &requests_.emplace_back());
    });
  }

  void wait() override {
    if (requests_.empty()) return;
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
  }

 private:
  MPI_Comm handle_;
  std::vector<MPI_Request> requests_;
};

class MpiTransport final : public Transport {
 public:
  MpiTransport(SharedHandle handle, int ranks_on_node)
      : handle_(std::move(handle)), ranks_on_node_(ranks_on_node) {
    MPI_Comm_rank(*handle_, &rank_);
    MPI_Comm_size(*handle_, &size_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  int ranks_on_node() const override { return ranks_on_node_; }
  std::unique_ptr<Channel> open_channel() const override {
    return std::make_unique<MpiChannel>(*handle_);
  }

  void sum(std::span<double> values) const override {
    combine_all(values, MPI_DOUBLE, MPI_SUM, *handle_);
  }
  void max(std::span<std::int64_t> values) const override {
    combine_all(values, MPI_INT64_T, MPI_MAX, *handle_);
  }
  void all_gather(std::span<std::byte> bytes) const override {
    const auto each = static_cast<int>(bytes.size() / size_);
    MPI_Allgather(MPI_IN_PLACE, each, MPI_BYTE, bytes.data(), each, MPI_BYTE, *handle_);
  }
  void all_to_all(std::span<std::int64_t> one_a_rank) const override {
    const std::vector<std::int64_t> sent(one_a_rank.begin(), one_a_rank.end());
    MPI_Alltoall(sent.data(), 1, MPI_INT64_T, one_a_rank.data(), 1, MPI_INT64_T, *handle_);
  }
  void broadcast(std::span<std::byte> bytes, int from) const override {
    in_pieces(bytes, [&](std::byte* data, int count) {
      MPI_Bcast(data, count, MPI_BYTE, from, *handle_);
    });
  }

 private:
  SharedHandle handle_;
  int ranks_on_node_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

bool mpi_is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

MpiCommunicator::MpiCommunicator(MPI_Comm callers)
    : MpiCommunicator(duplicate_of(callers), std::nullopt) {}

MpiCommunicator::MpiCommunicator(const SharedHandle& handle, std::optional<int> ranks_on_node)
    : Communicator(std::make_shared<MpiTransport>(
          handle, ranks_on_node ? *ranks_on_node : count_on_node(*handle))),
      handle_(*handle) {}

MpiCommunicator MpiCommunicator::duplicate() const {
  return {duplicate_of(handle_), ranks_on_node()};
}

void MpiCommunicator::rest_until_all_come() const {
  constexpr std::chrono::milliseconds kNap{10};
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(handle_, &barrier);
  for (int done = 0; MPI_Test(&barrier, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
    std::this_thread::sleep_for(kNap);
  }
}

void MpiCommunicator::allreduce(std::span<float> values) const {
  combine_all(values, MPI_FLOAT, MPI_SUM, handle_);
}

void MpiCommunicator::allreduce(std::span<double> values) const {
  combine_all(values, MPI_DOUBLE, MPI_SUM, handle_);
}

void on_ranks(MPI_Comm callers, const std::function<void(const MpiCommunicator&)>& call) {
  Attached& attached = attached_to(callers);
  std::unique_lock lock(attached.mutex, std::try_to_lock);
  if (!lock) {
    attached.has_overlap = true;
    lock.lock();
  }
  if (!attached.comm) {
    int level = 0;
    MPI_Query_thread(&level);
    attached.has_threads = attached.comm.emplace(callers).any(level == MPI_THREAD_MULTIPLE);
  }
  const MpiCommunicator& comm = *attached.comm;
  // A refusal lasts, or ranks on which different threads have given up would wait for each other.
  const auto check = [&] {
    if (attached.has_threads && !attached.is_refused)
      attached.is_refused = comm.any(attached.has_overlap);
    if (!attached.is_refused) return;
    throw Error(
        "two threads have used this communicator at once; give each its own, from MPI_Comm_dup");
  };
  check();
  call(comm);
  check();
}

MpiCommunicator own_duplicate(MPI_Comm callers) {
  std::optional<MpiCommunicator> made;
  on_ranks(callers, [&](const MpiCommunicator& comm) { made = comm.duplicate(); });
  return std::move(made).value();  // NOLINT(*-optional-access): value() checks
}

}  // namespace treadle::detail

void treadle::mpi::together(MPI_Comm ranks, const std::function<void()>& work) {
  detail::on_ranks(ranks, [&](const detail::MpiCommunicator& comm) { comm.together(work); });
}
