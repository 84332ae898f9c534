#include "core/thread_pool.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>

#include "core/os/affinity.hpp"
#include "core/os/sleep.hpp"
#include "core/supervision.hpp"
#include "core/tuning.hpp"

namespace treadle::detail::thread_pool {
namespace {

using Clock = std::chrono::steady_clock;

// Processors fetch cache lines in pairs.
constexpr std::size_t kApart = 128;

/// What the workers watch for. A job for no threads dismisses them.
struct alignas(4) Offer {
  std::uint16_t serial = 0;
  std::uint16_t threads = 1;

  bool operator==(const Offer&) const = default;
};

/// A count of unclaimed blocks, marked with their job so that a worker that is late for one job
/// claims none of the next.
class Unclaimed {
 public:
  void reset(Offer job, std::int64_t count) {
    word_.store(std::uint64_t{job.serial} << kCountBits | count, std::memory_order_release);
  }

  void add_one() { ++word_; }

  bool has_any(Offer job) const { return count_in(word_, job) > 0; }

  /// Takes one, and returns how many there were.
  std::int64_t claim(Offer job) {
    std::uint64_t word = word_.load(std::memory_order_relaxed);
    while (count_in(word, job) > 0 && !word_.compare_exchange_weak(word, word - 1)) {
    }
    return count_in(word, job);
  }

 private:
  static constexpr int kCountBits = 48;

  static std::int64_t count_in(std::uint64_t word, Offer job) {
    const std::uint64_t count = word ^ std::uint64_t{job.serial} << kCountBits;
    return count >> kCountBits == 0 ? static_cast<std::int64_t>(count) : 0;
  }

  std::atomic<std::uint64_t> word_ = 0;
};

/// Of one thread. The caller has the first.
struct Seat {
  alignas(kApart) Unclaimed share;
  std::int64_t share_end = 0;
  alignas(kApart) Sleeper sleeper;
  std::thread thread;
};

/// Spins until `is_due()` or for `spin`, yields until `yield` is over too, and then sleeps.
template <class IsDue>
void await(Sleeper& sleeper, Clock::duration spin, Clock::duration yield, const IsDue& is_due) {
  while (!is_due()) {
    for (const auto start = Clock::now(); !is_due();) {
      const auto waited = Clock::now() - start;
      if (waited < spin) {
        cpu_relax();
      } else if (waited < yield) {
        std::this_thread::yield();
      } else {
        sleeper.sleep_unless(is_due);
        break;
      }
    }
  }
}

class Workers;

/// Those whose blocks this thread may be running.
thread_local Workers* serving = nullptr;

class Workers {
 public:
  Workers() { seats_[0] = std::make_unique<Seat>(); }
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  ~Workers() {
    offer_ = Offer{.threads = 0};
    for (int k = 1; k < started_; ++k) seats_[k]->sleeper.wake();
    for (int k = 1; k < started_; ++k) seats_[k]->thread.join();
  }

  int grow_to(int threads) {
    try {
      for (; started_ < std::min(threads, most_); ++started_) {
        // A thread would inherit the one core that OMP_PROC_BIND has left the caller.
        const ProcessorSet processors = own_affinity();
        Seat& seat = *(seats_[started_] = std::make_unique<Seat>());
        seat.thread = std::thread(&Workers::serve, this, started_);
        set_affinity(processors, seat.thread.native_handle());
      }
    } catch (const std::system_error&) {
      most_ = started_;  // a limit on processes or memory; fewer threads give the same results
    }
    return std::min(threads, started_);
  }

  void run(const Job& job, const void* work, Call call) {
    const Offer offer{++jobs_, static_cast<std::uint16_t>(job.threads)};
    work_ = work;
    call_ = call;
    fegetmode(&rounding_);
    deal(job.blocks, offer);
    const bool is_left_asleep = job.is_brief && seats_[1]->sleeper.is_asleep() &&
                                Clock::now() - alone_until_ > tuning::kWorkerYield;
    if (!is_left_asleep) wake_children(0, offer);

    serving = this;
    for (take_blocks(0, offer); unfinished_ != 0; take_blocks(0, offer)) {
      await(seats_[0]->sleeper, tuning::kCallerSpin, {},
            [&] { return unfinished_ == 0 || added_.has_any(offer); });
    }
    serving = nullptr;
    if (is_left_asleep) alone_until_ = Clock::now();
  }

  void add_block() {
    ++unfinished_;
    added_.add_one();
    const Offer offer = offer_;
    for (int k = 0; k < offer.threads && !seats_[k]->sleeper.wake(); ++k) {
    }
  }

 private:
  void deal(std::int64_t blocks, Offer offer) {
    unfinished_.store(blocks, std::memory_order_relaxed);
    added_.reset(offer, 0);
    const auto [each, spare] = std::div(blocks, std::int64_t{offer.threads});
    std::int64_t dealt = 0;
    for (int k = 0; k < offer.threads; ++k) {
      const std::int64_t count = each + (k < spare ? 1 : 0);
      seats_[k]->share_end = dealt += count;
      seats_[k]->share.reset(offer, count);
    }
    offer_ = offer;
  }

  /// In a tree, so that no thread makes many system calls.
  void wake_children(int me, Offer offer) {
    const int first = tuning::kWakeFanOut * me + 1;
    for (int k = first; k < std::min<int>(first + tuning::kWakeFanOut, offer.threads); ++k) {
      seats_[k]->sleeper.wake();
    }
  }

  /// The thread's own share, then what is left of the others, then those that were added. The
  /// job's data may be read only while a claimed block is unfinished.
  void take_blocks(int me, Offer offer) {
    for (int turn = 0; turn < offer.threads && (turn == 0 || unfinished_ != 0); ++turn) {
      Seat& owner = *seats_[(me + turn) % offer.threads];
      drain(me, owner.share, offer, [&](std::int64_t left) { return owner.share_end - left; });
    }
    drain(me, added_, offer, [](std::int64_t) { return -1; });
  }

  template <class NumberOf>
  void drain(int me, Unclaimed& blocks, Offer offer, const NumberOf& number_of) {
    std::int64_t done = 0;
    for (std::int64_t left = blocks.claim(offer); left > 0; left = blocks.claim(offer), ++done) {
      // The caller's rounding and flush-to-zero, or the bits would depend on who ran a block.
      if (me != 0 && done == 0) fesetmode(&rounding_);
      call_(work_, number_of(left));
    }
    if (done > 0 && unfinished_.fetch_sub(done) == done) seats_[0]->sleeper.wake();
  }

  void serve(int me) {
    pthread_setname_np(pthread_self(), "treadle");
    serving = this;
    for (Offer served;;) {
      Offer offer;
      await(seats_[me]->sleeper, tuning::kWorkerSpin, tuning::kWorkerYield, [&] {
        offer = offer_;
        return offer.threads == 0 ||
               (me < offer.threads && (offer != served || added_.has_any(offer)));
      });
      if (offer.threads == 0) return;
      if (std::exchange(served, offer) != offer) wake_children(me, offer);
      take_blocks(me, offer);
    }
  }

  // Written by the caller once a job, and watched by idle threads.
  alignas(kApart) std::atomic<Offer> offer_;
  Unclaimed added_;
  const void* work_ = nullptr;
  Call call_ = nullptr;
  femode_t rounding_{};

  alignas(kApart) std::atomic<std::int64_t> unfinished_ = 0;

  // The caller's alone.
  alignas(kApart) std::uint16_t jobs_ = 0;
  int started_ = 1;
  int most_ = kMaxThreads;
  Clock::time_point alone_until_;

  alignas(kApart) std::array<std::unique_ptr<Seat>, kMaxThreads> seats_;
};

// A child has none of its parent's threads. It is usually one of many, so it gets no new ones.
std::atomic<bool> forked;
[[maybe_unused]] const int kForkHandler = pthread_atfork(nullptr, nullptr, [] { forked = true; });

// Destructors that run after a thread's workers are gone may still call in.
thread_local bool is_ending = false;

struct Dismiss {
  void operator()(Workers* workers) const {
    is_ending = true;
    // A signal handler may call exit in the middle of a block, for which workers would wait.
    if (!forked && serving == nullptr) delete workers;
  }
};

thread_local std::unique_ptr<Workers, Dismiss> own_workers;

}  // namespace

int threads_at_hand(int wanted) {
  const int allowed = std::min(Supervision::threads_allowed(wanted), omp_get_thread_limit());
  if (allowed == 1 || serving != nullptr || forked || is_ending ||
      omp_get_active_level() >= omp_get_max_active_levels()) {
    return 1;
  }
  if (!own_workers) own_workers.reset(new Workers);
  return own_workers->grow_to(allowed);
}

void run(const Job& job, const void* work, Call call) {
  own_workers->run(job, work, call);
}

void add_block() noexcept {
  serving->add_block();
}

}  // namespace treadle::detail::thread_pool
