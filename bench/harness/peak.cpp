#include "harness/peak.hpp"

#include <fstream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/os/memory.hpp"

namespace bench {
namespace {

double highest_resident_bytes() {
  return 1024.0 * treadle::detail::number_after("VmHWM:", "/proc/self/status").value_or(0);
}

}  // namespace

std::optional<double> peak_bytes_of(const std::function<void()>& work) {
#ifdef __GLIBC__
  malloc_trim(0);  // pages that were freed earlier would be reused unseen
#endif
  const bool forgot_peak = (std::ofstream("/proc/self/clear_refs") << "5" << std::flush).good();
  const double before = highest_resident_bytes();
  work();
  return forgot_peak ? std::optional(highest_resident_bytes() - before) : std::nullopt;
}

}  // namespace bench
