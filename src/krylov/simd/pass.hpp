// Runs a step over a block of elements, in loops that the compiler turns into vector code.
//
// Steps are templates, which Highway cannot dispatch. The wider form uses no fused multiply-add, so
// both forms give the same bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include <treadle/core/prefetch.hpp>

#include "krylov/space.hpp"

// Steps touch only their own element, which the compiler cannot see through their pointers.
#ifdef __clang__
#define TREADLE_INDEPENDENT_ITERATIONS
#else
#define TREADLE_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

// A sanitizer would find nothing new in a second form of the same text.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
#define TREADLE_WIDE_PASSES
#endif

namespace treadle::detail {

/// The elements from `begin` up to `end`.
struct ElementBlock {
  std::int64_t begin;
  std::int64_t end;
};

namespace pass {

constexpr int kLanes = 32;
constexpr std::size_t kElementsAhead = 256;

// Unless these are inlined at once, GCC finds that they have no effect and drops the calls.
template <class Input>
[[gnu::always_inline]] inline void fetch_ahead(Input input, std::int64_t i) {
  if constexpr (std::is_pointer_v<Input>) {
    prefetch<kLanes * sizeof(*input)>(input + i, kElementsAhead * sizeof(*input));
  }
}

template <std::size_t kIndex = 0, class Inputs>
[[gnu::always_inline]] inline void fetch_each_ahead(const Inputs& inputs, std::int64_t i) {
  fetch_ahead(std::get<kIndex>(inputs), i);
  if constexpr (kIndex + 1 < std::tuple_size_v<Inputs>) fetch_each_ahead<kIndex + 1>(inputs, i);
}

/// Calls `visit(i, lane)` for each element, kLanes at a time.
template <class Step, class Visit>
void for_lanes(const Step& step, ElementBlock block, const Visit& visit) {
  std::int64_t i = block.begin;
  for (; i + kLanes <= block.end; i += kLanes) {
    if constexpr (requires { step.inputs(); }) fetch_each_ahead(step.inputs(), i);
    TREADLE_INDEPENDENT_ITERATIONS
    for (int lane = 0; lane < kLanes; ++lane) visit(i + lane, lane);
  }
  for (; i < block.end; ++i) visit(i, 0);
}

/// Each lane has its own running sums. The order of additions is thus written out, needs no licence
/// to reassociate, and is the same for vectors of any width. The step is a copy, so that no store
/// can be taken to change its members.
template <class Step>
[[gnu::flatten]] StepResult<Step> run(const Step step, ElementBlock block) {
  if constexpr (std::is_void_v<StepResult<Step>>) {
    for_lanes(step, block, [&](std::int64_t i, int /*lane*/) { step(i); });
  } else {
    constexpr std::size_t kSums = std::tuple_size_v<StepResult<Step>>;
    std::array<std::array<double, kLanes>, kSums> lanes{};
    for_lanes(step, block, [&](std::int64_t i, int lane) {
      const auto terms = step(i);
      for (std::size_t s = 0; s < kSums; ++s) lanes[s][lane] += terms[s];
    });
    StepResult<Step> sums{};
    for (int lane = 0; lane < kLanes; ++lane) {
      for (std::size_t s = 0; s < kSums; ++s) sums[s] += lanes[s][lane];
    }
    return sums;
  }
}

#ifdef TREADLE_WIDE_PASSES
template <class Step>
[[gnu::target("avx2"), gnu::flatten]] StepResult<Step> run_wide(const Step step,
                                                                ElementBlock block) {
  return run(step, block);
}
#endif

}  // namespace pass

template <class Step>
StepResult<Step> run_block(const Step& step, ElementBlock block) {
#ifdef TREADLE_WIDE_PASSES
  if constexpr (requires { step.inputs(); }) {
    if (__builtin_cpu_supports("avx2")) return pass::run_wide(step, block);
  }
#endif
  return pass::run(step, block);
}

}  // namespace treadle::detail
