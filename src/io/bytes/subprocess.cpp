#include "io/bytes/subprocess.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include <treadle/io/files.hpp>

namespace treadle::detail {
namespace {

[[noreturn]] void fail_to_run(const std::string& name, int code) {
  const std::string cause = std::generic_category().message(code);
  throw FileError(fmt::format("{}: cannot run it: {}", name, cause), name, code);
}

}  // namespace

Subprocess::Subprocess(std::vector<std::string> words) : name_(words.front()) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_run(name_, errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const int code = posix_spawn(&id_, name_.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  output_ = ends[0];
  if (code == 0) return;
  close(output_);
  fail_to_run(name_, code);
}

Subprocess::~Subprocess() {
  close(output_);
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
}

std::int64_t Subprocess::read(std::span<char> into) const {
  while (true) {
    const ssize_t got = ::read(output_, into.data(), into.size());
    if (got >= 0) return got;
    if (errno != EINTR) fail_to_run(name_, errno);
  }
}

std::string Subprocess::finish() {
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
  id_ = 0;
  return WIFSIGNALED(status) ? fmt::format("signal {}", WTERMSIG(status))
                             : fmt::format("status {}", WEXITSTATUS(status));
}

}  // namespace treadle::detail
