// The kinds of Error that the library itself tells apart.
#pragma once

#include <cstdint>
#include <string>

#include <treadle/core/error.hpp>

namespace treadle::detail {

/// Work that is ruled out by a limit, or by what it has shown of the matrix. The solver skips such
/// a step, and goes on to the next.
class Declined : public Error {
 public:
  enum class Cause : std::uint8_t {
    size,  ///< it would not fit in memory, or in an index
    time,
    rank,  ///< the matrix lacks the full rank that it needs
  };

  Declined(Cause cause, const std::string& message) : Error(message), cause_(cause) {}

  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

/// What every rank throws when an allocation has failed on one.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

}  // namespace treadle::detail
