#include "io/bytes/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <random>
#include <system_error>
#include <tuple>
#include <utility>

#include <treadle/io/files.hpp>

namespace treadle::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOpenFiles = "/proc/self/fd";

[[noreturn]] void fail_to_write(const std::string& name, int code) {
  const std::string cause = std::generic_category().message(code);
  throw FileError(fmt::format("{}: cannot write it: {}", name, cause), name, code);
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::optional<int> descriptor_named_by(const fs::path& path) {
  std::error_code absent;
  if (!fs::equivalent(folder_of(path), "/dev/fd", absent)) return std::nullopt;
  const std::string number = path.filename().string();
  int descriptor = -1;
  std::from_chars(number.data(), number.data() + number.size(), descriptor);
  return descriptor;
}

}  // namespace

Destination::Destination(const fs::path& path) : name(path.string()), target(path) {
  std::error_code code;
  const fs::file_status status = fs::status(path, code);
  if (code && code != std::errc::no_such_file_or_directory) fail_to_write(name, code.value());
  if (fs::is_directory(status)) fail_to_write(name, EISDIR);

  // Standard output may lead on to a regular file, which the shell has opened and we must not swap.
  descriptor = descriptor_named_by(target);
  while (!descriptor && fs::is_symlink(target, code)) {
    target = folder_of(target) / fs::read_symlink(target, code);
    descriptor = descriptor_named_by(target);
  }
  is_stream = descriptor || fs::is_other(status);
  if (descriptor) {
    if (fcntl(*descriptor, F_GETFD) < 0) fail_to_write(name, errno);
    return;
  }
  if (fs::exists(status) && access(target.c_str(), W_OK) != 0) fail_to_write(name, errno);
  if (!is_stream && access(folder_of(target).c_str(), W_OK | X_OK) != 0) {
    const int refusal = errno;
    throw FileError(
        fmt::format("{}: cannot write in the folder {}: {}", name, folder_of(target).string(),
                    std::generic_category().message(refusal)),
        name, refusal);
  }
}

OutputFile::OutputFile(Destination destination) : destination_(std::move(destination)) {
  if (destination_.descriptor) {
    descriptor_ = fcntl(*destination_.descriptor, F_DUPFD_CLOEXEC, 0);
  } else if (destination_.is_stream) {
    descriptor_ = open(destination_.target.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    create_draft();
  }
  if (descriptor_ < 0) fail_to_write(destination_.name, errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (is_named_) unlink(draft_.c_str());
}

// Not mkstemp, whose files ignore the umask.
void OutputFile::create_draft() {
  constexpr mode_t kNewFileMode = 0666;
  constexpr mode_t kPermissionBits = 0777;
  struct stat old{};
  const bool replaces = stat(destination_.target.c_str(), &old) == 0;
  const mode_t mode = replaces ? old.st_mode & kPermissionBits : kNewFileMode;
  std::random_device random;
  draft_ =
      folder_of(destination_.target) / fmt::format(".treadle-{:08x}{:08x}", random(), random());
  // A file without a name goes with a process that is killed. It can be given one only through
  // /proc.
  if (access(kOpenFiles, X_OK) == 0) {
    descriptor_ = open(draft_.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
  }
  if (descriptor_ < 0) {
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    is_named_ = descriptor_ >= 0;
  }
  if (descriptor_ >= 0 && replaces) {
    // Not every user may set an owner, and not every file system keeps a mode.
    std::ignore = fchown(descriptor_, old.st_uid, old.st_gid);
    std::ignore = fchmod(descriptor_, mode);
  }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file
void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      fail_to_write(destination_.name, errno);
    }
  }
}

void OutputFile::commit() {
  if (draft_.empty()) return;
  if (fsync(descriptor_) != 0) fail_to_write(destination_.name, errno);
  const std::string open_file = fmt::format("{}/{}", kOpenFiles, descriptor_);
  is_named_ = is_named_ ||
              linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  if (!is_named_ || close(std::exchange(descriptor_, -1)) != 0 ||
      std::rename(draft_.c_str(), destination_.target.c_str()) != 0) {
    fail_to_write(destination_.name, errno);
  }
  is_named_ = false;
}

}  // namespace treadle::detail
