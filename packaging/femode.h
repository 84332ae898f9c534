// fegetmode and fesetmode, which the thread pool uses and glibc has only from 2.25.
// fegetenv would do, but saves the whole x87 state, and this runs in every parallel loop.
#pragma once

#include <fpu_control.h>

#if !__GLIBC_PREREQ(2, 25)
struct femode_t {
  fpu_control_t control;
  unsigned sse;  // MXCSR: x86 controls its vector unit apart
};

inline int fegetmode(femode_t* mode) {
  _FPU_GETCW(mode->control);
#ifdef __x86_64__
  mode->sse = __builtin_ia32_stmxcsr();
#endif
  return 0;
}

inline int fesetmode(const femode_t* mode) {
  _FPU_SETCW(mode->control);
#ifdef __x86_64__
  constexpr unsigned kExceptionFlags = 0x3f;
  __builtin_ia32_ldmxcsr((mode->sse & ~kExceptionFlags) |
                         (__builtin_ia32_stmxcsr() & kExceptionFlags));
#endif
  return 0;
}
#endif
