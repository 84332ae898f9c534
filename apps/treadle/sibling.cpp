#include "sibling.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <system_error>

#include <treadle/core/error.hpp>

namespace treadle::cli {
namespace {

// Under OMP_PROC_BIND, libgomp's constructor pins this thread to one core, and exec would hand that
// mask on. So the mask is noted before any library starts. It has room for 8,192 processors.
std::array<cpu_set_t, 8> mask_at_start;

void note_mask(int /*argc*/, char** /*argv*/, char** /*environment*/) {
  sched_getaffinity(0, sizeof mask_at_start, mask_at_start.data());
}

[[gnu::used, gnu::section(".preinit_array")]] constexpr auto kBeforeLibraries = &note_mask;

}  // namespace

std::filesystem::path sibling(const char* name) {
  std::error_code unknown;  // without /proc, only a run that needs the program fails
  return "/" / std::filesystem::read_symlink("/proc/self/exe", unknown).replace_filename(name);
}

void exec_sibling(const char* name, const char* need, char* const* argv) {
  const auto program = sibling(name);
  sched_setaffinity(0, sizeof mask_at_start, mask_at_start.data());
  execv(program.c_str(), argv);
  throw Error(fmt::format("{}: {}; it is built only where {} is found", program.string(),
                          std::strerror(errno), need));
}

}  // namespace treadle::cli
