#include "harness/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <system_error>

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace bench {
namespace {

#ifdef __APPLE__
constexpr std::int64_t kBytesPerRssUnit = 1;
#else
constexpr std::int64_t kBytesPerRssUnit = 1024;
#endif

// A later child that inherited an end would keep this one from seeing its input close.
std::array<int, 2> private_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return ends;
}

}  // namespace

Child::Child(std::vector<std::string> command) : name_(command.front()) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  const auto [child_reads, we_write] = private_pipe();
  const auto [we_read, child_writes] = private_pipe();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, child_reads, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, child_writes, STDOUT_FILENO);
  const int error =
      posix_spawnp(&process_, name_.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), name_);

  close(child_reads);
  close(child_writes);
  input_ = fdopen(we_write, "w");
  output_ = fdopen(we_read, "r");
}

Child::~Child() {
  if (process_ != 0) wait();
}

std::vector<double> Child::ask(const std::string& request) {
  fmt::print(input_, "{}\n", request);
  std::fflush(input_);
  std::array<char, 256> line{};
  std::istringstream answer(std::fgets(line.data(), line.size(), output_) ? line.data() : "");
  std::vector<double> numbers(std::istream_iterator<double>(answer), {});
  if (numbers.empty()) {
    throw std::runtime_error(fmt::format("{} did not answer \"{}\"", name_, request));
  }
  return numbers;
}

std::int64_t Child::finish() {
  if (!wait()) throw std::runtime_error(name_ + " failed");
  return peak_bytes_;
}

bool Child::wait() {
  std::fclose(input_);
  while (std::fgetc(output_) != EOF) {
  }
  std::fclose(output_);
  int status = -1;
  rusage usage{};
  wait4(process_, &status, 0, &usage);
  process_ = 0;
  peak_bytes_ = usage.ru_maxrss * kBytesPerRssUnit;
  return status == 0;
}

}  // namespace bench
