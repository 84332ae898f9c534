#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace treadle::detail {

/// A program whose standard output is read here. It does not outlive this object.
class Subprocess {
 public:
  /// The first word is the program's path. Throws a FileError if it cannot be started.
  explicit Subprocess(std::vector<std::string> words);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  /// Returns 0 only at the end.
  std::int64_t read(std::span<char> into) const;

  /// Waits for the program, and says how it ended.
  std::string finish();

 private:
  std::string name_;
  pid_t id_ = 0;
  int output_ = -1;
};

}  // namespace treadle::detail
