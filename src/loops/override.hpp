#pragma once

#include <utility>

namespace treadle::loops {

/// Gives a variable its present value back at the end of the scope.
template <class T>
class Override {
 public:
  explicit Override(T& variable) : variable_(variable), before_(variable) {}
  Override(T& variable, T meanwhile)
      : variable_(variable), before_(std::exchange(variable, std::move(meanwhile))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): isl's objects have no moves
  ~Override() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

}  // namespace treadle::loops
