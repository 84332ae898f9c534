#pragma once

#include <treadle/core/options.hpp>

namespace treadle {

/// Returns the value to give as `threads` from now on. Under `ulimit -v` or `-d` that is at most
/// one for each 128 MiB left, so that their stacks leave room for the data, and they are started at
/// once. Without such a limit it is `options.threads`.
int reserve_threads(ThreadOptions options = {});

}  // namespace treadle
