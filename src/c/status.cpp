#include "c/status.hpp"

#include <array>
#include <cstdio>

namespace {

// Of a fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 2048> last_message;

}  // namespace

int treadle::c::conclude(int status, const char* message) {
  std::snprintf(last_message.data(), last_message.size(), "%s", message);
  return status;
}

const char* treadle_message() {
  return last_message.data();
}
