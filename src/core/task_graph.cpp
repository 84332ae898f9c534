#include "core/task_graph.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <utility>

#include "core/os/processors.hpp"
#include "core/supervision.hpp"
#include "core/thread_pool.hpp"

namespace treadle::detail {

/// The pool has one block for each ready task, so a thread that has no task holds no block.
class TaskGraph::Queue {
 public:
  explicit Queue(std::span<const Task> tasks)
      : tasks_(tasks), missing_inputs_(tasks.size()), cycles_behind_(tasks.size()) {
    for (auto id = std::ssize(tasks); id-- > 0;) {
      for (const Id follower : tasks[id].followers) {
        ++missing_inputs_[follower];
        cycles_behind_[id] = std::max(cycles_behind_[id], cycles_behind_[follower]);
      }
      cycles_behind_[id] += tasks[id].cycles;
    }
    // Nothing is allocated later, where a failure could not be passed on.
    ready_.reserve(tasks.size());
    for (Id id = 0; id < std::ssize(tasks); ++id) {
      if (missing_inputs_[id] == 0) offer(id);
    }
  }

  std::int64_t ready() const { return std::ssize(ready_); }

  /// Runs the most urgent task, and goes on for as long as each makes another ready.
  void serve() {
    for (std::int64_t freed = 1; freed > 0;) {
      std::unique_lock lock(mutex_);
      std::ranges::pop_heap(ready_);
      const Id id = -ready_.back().second;
      ready_.pop_back();
      if (id < failed_) attempt(id, lock);
      freed = finish(id);
      lock.unlock();
      for (std::int64_t spare = 1; spare < freed; ++spare) thread_pool::add_block();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void offer(Id id) {
    ready_.emplace_back(cycles_behind_[id], -id);
    std::ranges::push_heap(ready_);
  }

  void attempt(Id id, std::unique_lock<std::mutex>& lock) {
    lock.unlock();
    Id culprit = kNone;  // before every task, so that an interruption stops them all
    try {
      Supervision::checkpoint();
      culprit = id;
      tasks_[id].work();
      lock.lock();
    } catch (...) {
      lock.lock();
      if (culprit < failed_) failure_ = std::current_exception();
      failed_ = std::min(failed_, culprit);
    }
  }

  /// Returns how many tasks that has made ready.
  std::int64_t finish(Id id) {
    const std::int64_t before = ready();
    for (const Id follower : tasks_[id].followers) {
      if (--missing_inputs_[follower] == 0) offer(follower);
    }
    return ready() - before;
  }

  std::span<const Task> tasks_;
  std::vector<int> missing_inputs_;
  std::vector<double> cycles_behind_;         // along the longest path from each task
  std::vector<std::pair<double, Id>> ready_;  // a heap; ids are negated, so the earlier wins a tie
  Id failed_ = INT32_MAX;
  std::exception_ptr failure_;
  std::mutex mutex_;
};

TaskGraph::Id TaskGraph::add(double cycles, std::span<const Id> inputs,
                             std::function<void()> work) {
  const auto id = static_cast<Id>(tasks_.size());
  tasks_.push_back({cycles, std::move(work)});
  for (const Id input : inputs) {
    if (input != kNone) tasks_[input].followers.push_back(id);
  }
  return id;
}

void TaskGraph::run(const Team& team) const {
  const int threads =
      tasks_.size() > 1 ? thread_pool::threads_at_hand(team.one_a_processor().size()) : 1;
  if (threads == 1) {
    for (const Task& task : tasks_) {
      Supervision::checkpoint();
      task.work();
    }
    return;
  }
  Queue queue(tasks_);
  if (pretended_processors != 0) record_team(threads);
  thread_pool::run({threads, queue.ready()}, [&](std::int64_t) { queue.serve(); });
  queue.rethrow();
}

}  // namespace treadle::detail
