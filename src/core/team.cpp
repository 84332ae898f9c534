#include <treadle/core/team.hpp>

#include <fmt/core.h>
#include <omp.h>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <latch>
#include <mutex>

#include <treadle/core/error.hpp>

#include "core/os/processors.hpp"
#include "core/thread_pool.hpp"
#include "core/tuning.hpp"

namespace treadle::detail {
namespace {

using thread_pool::kMaxThreads;

int default_size() {
  if (pretended_processors != 0) return usable_processors();
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only reads
  static const bool chosen_by_user = std::getenv("OMP_NUM_THREADS") != nullptr;
  return std::min(omp_get_max_threads(), chosen_by_user ? kMaxThreads : usable_processors());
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

/// For tests: each thread holds its first block until all have one, however few the cores.
template <class Work>
void run_on_every_thread(int threads, std::int64_t blocks, const Work& work) {
  record_team(threads);
  std::atomic<std::int64_t> begun = 0;
  std::latch all_have_begun(threads);
  thread_pool::run({threads, blocks}, [&](std::int64_t block) {
    if (begun++ < threads) all_have_begun.arrive_and_wait();
    work(block);
  });
}

}  // namespace

Team::Team(int threads) : size_(threads == 0 ? default_size() : threads) {
  if (threads < 0 || threads > kMaxThreads) {
    throw Error(fmt::format("threads must be between 1 and {}, or 0 for the default, not {}",
                            kMaxThreads, threads));
  }
}

Team Team::one_a_processor() const {
  Team team = *this;
  team.size_ = std::min(size_, usable_processors());
  return team;
}

// There are no sizes in between, so that loops over the same data give each thread the same share.
Team Team::sized_for(std::int64_t cycles) const {
  Team team = cycles < tuning::kOversubscribeCycles ? one_a_processor() : *this;
  if (cycles < tuning::kHandOverCycles + tuning::kHandOverCyclesPerThread * team.size_)
    team.size_ = 1;
  team.is_brief_ = cycles < tuning::kWakeCycles;
  return team;
}

void Team::run(std::int64_t blocks, const void* work,
               void (*call)(const void*, std::int64_t)) const {
  const int threads =
      thread_pool::threads_at_hand(static_cast<int>(std::min<std::int64_t>(size_, blocks)));
  if (threads == 1) {
    for (std::int64_t block = 0; block < blocks; ++block) call(work, block);
    return;
  }
  LowestFailure failure;
  const auto attempt = [work, call, &failure](std::int64_t block) {
    try {
      if (!failure.precedes(block)) call(work, block);
    } catch (...) {
      failure.record(block);
    }
  };
  if (pretended_processors == 0) {
    thread_pool::run({threads, blocks, is_brief_}, attempt);
  } else {
    run_on_every_thread(threads, blocks, attempt);
  }
  failure.rethrow();
}

}  // namespace treadle::detail
