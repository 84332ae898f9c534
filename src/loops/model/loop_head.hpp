#pragma once

#include <cstdint>

#include "loops/model/affine.hpp"

namespace treadle::loops {

/// What the head of a `for` says of its counter, which is the parameter for the reader's next
/// depth.
struct LoopHead {  // NOLINT(bugprone-exception-escape): isl's objects have no moves
  const Variable* counter = nullptr;
  std::int64_t step = 0;
  isl::set iterations;
  isl::set exits;  ///< where the condition fails
};

/// Throws a Refusal unless the head is affine. The body must not change the counter.
LoopHead read_loop_head(AffineReader& reader, const Syntax& loop, const isl::set& where);

/// With all the iterations that data may choose. It has no counter if none is known.
LoopHead estimate_loop_head(AffineReader& reader, const Syntax& loop, const isl::set& where);

/// Runs `read`, and completes the reason of its refusal with a subject and a remedy.
template <class Read>
auto reading(const std::string& subject, const std::string& remedy, const Read& read) {
  try {
    return read();
  } catch (Refusal& refusal) {
    refusal.reason = subject + ' ' + refusal.reason + "; " + remedy;
    throw;
  }
}

}  // namespace treadle::loops
