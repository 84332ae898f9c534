#pragma once

#include <cstdint>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace treadle::detail {

enum class Subnormals : std::uint8_t { kept, flushed };

/// Says, while it lives, whether results on this thread that would be subnormal are zero. On many
/// x86 processors each costs a hundred cycles; other processors are left as they are.
///
/// A new thread inherits the mode, so they must be `kept` wherever a team is called on.
class SubnormalMode {
 public:
  explicit SubnormalMode(Subnormals mode) : before_(exchange(mode)) {}
  SubnormalMode(const SubnormalMode&) = delete;
  SubnormalMode& operator=(const SubnormalMode&) = delete;
  ~SubnormalMode() { exchange(before_); }

 private:
  static Subnormals exchange(Subnormals mode) {
#ifdef __SSE2__
    const bool flushed = _MM_GET_FLUSH_ZERO_MODE() == _MM_FLUSH_ZERO_ON;
    _MM_SET_FLUSH_ZERO_MODE(mode == Subnormals::flushed ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF);
    mode = flushed ? Subnormals::flushed : Subnormals::kept;
#endif
    return mode;
  }

  Subnormals before_;
};

}  // namespace treadle::detail
