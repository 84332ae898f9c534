#pragma once

#include <stdexcept>

namespace treadle {

/// Bad input or misuse. The message names the cause and, for a file, its name and line.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace treadle
