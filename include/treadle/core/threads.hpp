#pragma once

#include <treadle/core/options.hpp>

namespace treadle {

/// Returns the value to give as `threads` from now on. Under `ulimit -v` or `-d` that is at most
/// one for each 128 MiB left, and they are started before data can take their room, because OpenMP
/// ends the process if a stack does not fit. Without such a limit it is `options.threads`.
int reserve_threads(ThreadOptions options = {});

}  // namespace treadle
