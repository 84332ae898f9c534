// From exceptions to the status and the message of a C function.
#pragma once

#include <treadle/treadle.h>

#include <exception>
#include <new>

#include <treadle/core/error.hpp>

namespace treadle::c {

/// Keeps the message for treadle_message, and returns the status.
int conclude(int status, const char* message);

template <class Work>
int status_of(const Work& work) try {
  conclude(TREADLE_DONE, "");
  return work();
} catch (const std::bad_alloc&) {
  return conclude(TREADLE_OUT_OF_MEMORY, "there is not enough memory");
} catch (const SingularMatrix& error) {
  return conclude(TREADLE_SINGULAR, error.what());
} catch (const std::exception& error) {
  return conclude(TREADLE_BAD_INPUT, error.what());
}

}  // namespace treadle::c
