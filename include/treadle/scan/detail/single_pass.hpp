// The scan that reads memory once: decoupled look-back (Merrill and Garland), on a processor.
//
// Threads claim blocks in order. Each publishes its block's total, folds the totals before it into
// a carry, and finishes the block while that is still in its cache. No thread depends on another's
// progress: if a total is late, because its thread has lost its processor, the blocks that need it
// are put off until all totals are in.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <treadle/core/team.hpp>
#include <treadle/scan/detail/scanner.hpp>

namespace treadle::detail {

/// One thread's use of a scanner. A scanner may bring a Relay of its own, which does both halves of
/// `finish_and_total` in one loop; `block` is then always empty or the last one totalled.
template <class Scanner>
struct RelayInTurn {
  const Scanner& scanner;

  void finish(Range block, const typename Scanner::Carry& carry) const {
    if (block.size() > 0) scanner.finish(block, carry);
  }

  auto finish_and_total(Range block, const typename Scanner::Carry& carry, Range next) const {
    finish(block, carry);
    return scanner.total(next);
  }
};

template <class Scanner>
class SinglePass {
 public:
  using Carry = typename Scanner::Carry;

  SinglePass(const Scanner& scanner, std::int64_t size)
      : scanner_(scanner), size_(size), blocks_(scan_blocks(size)) {}

  void run(const Carry& start, const Team& team) {
    team.for_each(team.size(), [&](std::int64_t) { work(start); });
    finish_put_off(start, team);
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Block {
    std::optional<typename Scanner::Total> total;
    std::atomic<bool> published;
    bool put_off = false;
  };

  auto relay() const {
    if constexpr (requires { typename Scanner::Relay; }) {
      return typename Scanner::Relay(scanner_);
    } else {
      return RelayInTurn<Scanner>{scanner_};
    }
  }

  void work(Carry carry) {
    auto own = relay();
    std::int64_t absorbed = 0;  // blocks whose totals are in `carry`
    std::int64_t given_up_on = -1;
    Range due;
    for (std::int64_t b = claim(); b < std::ssize(blocks_); b = claim()) {
      const auto began = Clock::now();
      blocks_[b].total = own.finish_and_total(due, carry, scan_block(b, size_));
      blocks_[b].published.store(true, std::memory_order_release);

      // A thread that claimed its block earlier should not need twice as long for it.
      const auto deadline = Clock::now() + (Clock::now() - began);
      while (absorbed < b) {
        if (blocks_[absorbed].published.load(std::memory_order_acquire)) {
          // NOLINTNEXTLINE(*-optional-access): value() checks
          scanner_.absorb(carry, blocks_[absorbed++].total.value());
        } else if (absorbed == given_up_on || Clock::now() > deadline) {
          given_up_on = absorbed;
          break;
        }
      }
      blocks_[b].put_off = absorbed < b;
      due = absorbed < b ? Range{} : scan_block(b, size_);
    }
    own.finish(due, carry);
  }

  void finish_put_off(Carry carry, const Team& team) const {
    std::vector<std::pair<Range, Carry>> left;
    std::int64_t absorbed = 0;
    for (std::int64_t b = 0; b < std::ssize(blocks_); ++b) {
      if (!blocks_[b].put_off) continue;
      // NOLINTNEXTLINE(*-optional-access): value() checks
      while (absorbed < b) scanner_.absorb(carry, blocks_[absorbed++].total.value());
      left.emplace_back(scan_block(b, size_), carry);
    }
    team.for_each(std::ssize(left),
                  [&](std::int64_t k) { scanner_.finish(left[k].first, left[k].second); });
  }

  std::int64_t claim() { return claimed_.count++; }

  // On cache lines of its own, since every thread writes it.
  struct alignas(128) Counter {
    std::atomic<std::int64_t> count = 0;
  };

  Counter claimed_;
  const Scanner& scanner_;
  std::int64_t size_;
  std::vector<Block> blocks_;
};

template <class Scanner>
void single_pass(const Scanner& scanner, std::int64_t size, const typename Scanner::Carry& start,
                 const Team& team) {
  SinglePass<Scanner>(scanner, size).run(start, team);
}

}  // namespace treadle::detail
