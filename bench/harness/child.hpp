#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace bench {

/// Another program, which answers each line on its input with a line of numbers.
class Child {
 public:
  explicit Child(std::vector<std::string> command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  std::vector<double> ask(const std::string& request);

  /// Ends its input, waits for it to succeed, and returns its peak resident bytes. Linux counts
  /// this program's own peak so far among them.
  std::int64_t finish();

 private:
  bool wait();

  std::string name_;
  pid_t process_ = 0;
  std::FILE* input_ = nullptr;
  std::FILE* output_ = nullptr;
  std::int64_t peak_bytes_ = 0;
};

}  // namespace bench
