#pragma once

#include <functional>
#include <optional>

namespace bench {

/// Runs `work`, and returns by how many bytes it raised this process's resident memory at its
/// peak. Only Linux can tell.
std::optional<double> peak_bytes_of(const std::function<void()>& work);

}  // namespace bench
