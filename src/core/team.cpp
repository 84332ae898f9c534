#include <treadle/core/team.hpp>

#include <fmt/core.h>
#include <omp.h>
#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>

#include <treadle/core/error.hpp>

#include "core/os/processors.hpp"
#include "core/supervision.hpp"

namespace treadle::detail {
namespace {

constexpr int kMaxThreads = 4096;
// Starting and joining a team costs a few thousand cycles, and more with each thread.
constexpr std::int64_t kWakeCycles = 10'000;
constexpr std::int64_t kWakeCyclesPerThread = 1'000;
// Threads that share a processor sleep between jobs, and the scheduler is slow to wake them.
constexpr std::int64_t kOversubscribeCycles = 10'000'000;
// With fewer blocks a thread than this, taking over another thread's costs more than it saves.
constexpr std::int64_t kBlocksWorthStealing = 16;

// libgomp waits for threads that a forked child does not have.
std::atomic<bool> forked;
[[maybe_unused]] const int kForkHandler = pthread_atfork(nullptr, nullptr, [] { forked = true; });

int default_size() {
  if (pretended_processors != 0) return usable_processors();
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only reads
  static const bool chosen_by_user = std::getenv("OMP_NUM_THREADS") != nullptr;
  return std::min(omp_get_max_threads(), chosen_by_user ? kMaxThreads : usable_processors());
}

void record_width(int threads) {
  int widest = widest_team;
  while (widest < threads && !widest_team.compare_exchange_weak(widest, threads)) {
  }
}

class LowestFailure {
 public:
  bool precedes(std::int64_t block) const { return block_.load(std::memory_order_relaxed) < block; }

  void record(std::int64_t block) {
    const std::scoped_lock lock(mutex_);
    if (precedes(block)) return;
    block_ = block;
    exception_ = std::current_exception();
  }

  void rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  std::atomic<std::int64_t> block_ = INT64_MAX;
  std::exception_ptr exception_;
  std::mutex mutex_;
};

struct alignas(128) Share {
  std::atomic<std::int64_t> taken;
};

}  // namespace

Team::Team(int threads) : size_(threads == 0 ? default_size() : threads) {
  if (threads < 0 || threads > kMaxThreads) {
    throw Error(fmt::format("threads must be between 1 and {}, or 0 for the default, not {}",
                            kMaxThreads, threads));
  }
}

Team Team::one_a_processor() const {
  return Team(std::min(size_, usable_processors()));
}

// There are no sizes in between, because libgomp ends the threads that a smaller team leaves out.
Team Team::sized_for(std::int64_t cycles) const {
  Team team = cycles < kOversubscribeCycles ? one_a_processor() : *this;
  if (cycles < kWakeCycles + kWakeCyclesPerThread * team.size_) team.size_ = 1;
  return team;
}

void Team::run(std::int64_t blocks, const void* work,
               void (*call)(const void*, std::int64_t)) const {
  const int allowed = Supervision::threads_allowed(size_);
  if (forked || allowed == 1) {
    for (std::int64_t block = 0; block < blocks; ++block) call(work, block);
    return;
  }
  LowestFailure failure;
  const bool steal = blocks >= kBlocksWorthStealing * allowed;
  std::vector<Share> storage(steal ? allowed : 0);
  Share* const shares = storage.data();

#pragma omp parallel num_threads(allowed) firstprivate(blocks, work, call, shares, steal)
  {
    // Inside a caller's own parallel region OpenMP may grant fewer threads than were asked for.
    const int threads = omp_get_num_threads();
    const int me = omp_get_thread_num();
    if (me == 0 && pretended_processors != 0)
      record_width(static_cast<int>(std::min<std::int64_t>(threads, blocks)));
    const auto start_of = [&](int thread) { return blocks * thread / threads; };
    const auto attempt = [&](std::int64_t block) {
      try {
        if (!failure.precedes(block)) call(work, block);
      } catch (...) {
        failure.record(block);
      }
    };
    if (steal) {
      for (int turn = 0; turn < threads; ++turn) {
        const int owner = (me + turn) % threads;
        const auto take = [&] { return start_of(owner) + shares[owner].taken++; };
        for (auto block = take(); block < start_of(owner + 1); block = take()) attempt(block);
      }
    } else {
      for (auto block = start_of(me); block < start_of(me + 1); ++block) attempt(block);
    }
  }
  failure.rethrow();
}

}  // namespace treadle::detail
