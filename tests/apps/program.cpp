#include "apps/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <system_error>

namespace treadle::test {
namespace {

void require(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

int wait_for(pid_t child) {
  int status = 0;
  require(waitpid(child, &status, 0) == child, "waitpid");
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

}  // namespace

double Result::number(const std::string& key) const {
  return nlohmann::json::parse(out).at(key).get<double>();
}

std::string Result::text(const std::string& key) const {
  return nlohmann::json::parse(out).at(key).get<std::string>();
}

bool Result::flag(const std::string& key) const {
  return nlohmann::json::parse(out).at(key).get<bool>();
}

bool Result::is_null(const std::string& key) const {
  return nlohmann::json::parse(out).at(key).is_null();
}

Program::Program() {
  std::string name = std::filesystem::temp_directory_path() / "treadle-XXXXXX";
  require(mkdtemp(name.data()) != nullptr, "mkdtemp");
  folder_ = name;
}

Program::~Program() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Result Program::run(const Words& arguments, const std::string& prelude) const {
  Words command = joined({TREADLE_PROGRAM}, arguments);
  if (!prelude.empty()) {
    command = joined({"/bin/sh", "-c", prelude + R"( && exec "$0" "$@")"}, command);
  }
  const int status = wait_for(start(command, path("stderr")));
  return {status, read("stdout"), read("stderr")};
}

std::string Program::watch_terminal(const Words& arguments, const std::string& enough) const {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  require(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0, "posix_openpt");
  const pid_t child = start(joined({TREADLE_PROGRAM}, arguments), ptsname(terminal));
  std::string seen;
  std::array<char, 256> piece{};
  while (seen.find(enough) == std::string::npos) {
    const ssize_t size = ::read(terminal, piece.data(), piece.size());
    if (size <= 0) break;
    seen.append(piece.data(), size);
  }
  kill(child, SIGKILL);
  wait_for(child);
  close(terminal);
  return seen;
}

std::string Program::write(const std::string& name, const std::string& contents) const {
  std::ofstream(path(name)) << contents;
  return path(name);
}

std::string Program::read(const std::string& name) const {
  std::ostringstream contents;
  contents << std::ifstream(path(name)).rdbuf();
  return contents.str();
}

int Program::start(Words command, const std::string& stderr_path) const {
  std::vector<char*> argv(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) argv[i] = command[i].data();
  constexpr int kFlags = O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY;
  const std::string stdout_path = path("stdout");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, stdout_path.c_str(), kFlags, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, stderr_path.c_str(), kFlags, 0600);
  pid_t child = 0;
  errno = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  require(errno == 0, "posix_spawn");
  posix_spawn_file_actions_destroy(&actions);
  return child;
}

}  // namespace treadle::test
