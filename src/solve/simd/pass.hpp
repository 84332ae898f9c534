// Runs a step over a block of elements, in loops that the compiler turns into vector code.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

// Steps touch only their own element, which the compiler cannot see through their pointers.
#ifdef __clang__
#define TREADLE_INDEPENDENT_ITERATIONS
#else
#define TREADLE_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

namespace treadle::detail {

template <class Step>
using StepResult = std::invoke_result_t<Step, std::int64_t>;

// Steps are passed by value, so that a store cannot be taken to change their members.
template <class Step>
void run_block(const Step step, std::int64_t begin, std::int64_t end) {
  TREADLE_INDEPENDENT_ITERATIONS
  for (std::int64_t i = begin; i < end; ++i) step(i);
}

/// Element i goes to running sum i mod kLanes. The order of additions is thus written out, needs no
/// licence to reassociate, and is the same for vectors of any width.
template <class Step>
StepResult<Step> sum_block(const Step step, std::int64_t begin, std::int64_t end) {
  constexpr int kLanes = 32;
  constexpr std::size_t kSums = std::tuple_size_v<StepResult<Step>>;
  std::array<std::array<double, kLanes>, kSums> lanes{};
  std::int64_t i = begin;
  for (; i + kLanes <= end; i += kLanes) {
    TREADLE_INDEPENDENT_ITERATIONS
    for (int lane = 0; lane < kLanes; ++lane) {
      const auto terms = step(i + lane);
      for (std::size_t s = 0; s < kSums; ++s) lanes[s][lane] += terms[s];
    }
  }
  StepResult<Step> sums{};
  for (; i < end; ++i) {
    const auto terms = step(i);
    for (std::size_t s = 0; s < kSums; ++s) sums[s] += terms[s];
  }
  for (int lane = 0; lane < kLanes; ++lane) {
    for (std::size_t s = 0; s < kSums; ++s) sums[s] += lanes[s][lane];
  }
  return sums;
}

}  // namespace treadle::detail
