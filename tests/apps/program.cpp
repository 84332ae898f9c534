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

bool runs_without_handler(pid_t child) {
  std::ifstream status("/proc/" + std::to_string(child) + "/status");
  for (std::string word; status >> word && word != "(zombie)";) {
    if (word == "SigCgt:" && status >> word) {
      return (std::stoull(word, nullptr, 16) >> (SIGINT - 1) & 1) == 0;
    }
  }
  return false;
}

nlohmann::json json_at(const std::string& text, const std::string& key) {
  return nlohmann::json::parse(text).at(nlohmann::json::json_pointer("/" + key));
}

}  // namespace

double Result::number(const std::string& key) const {
  return json_at(out, key).get<double>();
}

std::string Result::text(const std::string& key) const {
  return json_at(out, key).get<std::string>();
}

bool Result::flag(const std::string& key) const {
  return json_at(out, key).get<bool>();
}

bool Result::is_null(const std::string& key) const {
  return json_at(out, key).is_null();
}

std::size_t Result::size(const std::string& key) const {
  return json_at(out, key).get<nlohmann::json::array_t>().size();
}

bool Result::has(const std::string& key) const {
  return nlohmann::json::parse(out).contains(key);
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

Result Program::interrupt_at(const std::string& cue, const Words& arguments) const {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  require(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0, "posix_openpt");
  const pid_t child = start(joined({TREADLE_PROGRAM}, arguments), ptsname(terminal));
  std::string seen;
  std::array<char, 256> piece{};
  bool sent = false;
  for (ssize_t size = 0; (size = ::read(terminal, piece.data(), piece.size())) > 0;) {
    seen.append(piece.data(), size);
    if (!sent && seen.find(cue) != std::string::npos) sent = kill(child, SIGINT) == 0;
  }
  const int status = wait_for(child);
  close(terminal);
  return {status, read("stdout"), seen};
}

Result Program::interrupt_at_once(const Words& arguments) const {
  const pid_t child = start(joined({TREADLE_PROGRAM}, arguments), path("stderr"));
  while (runs_without_handler(child)) usleep(1000);
  kill(child, SIGINT);
  const int status = wait_for(child);
  return {status, read("stdout"), read("stderr")};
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

Words Program::files() const {
  Words names;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (name != "stdout" && name != "stderr") names.push_back(name);
  }
  return names;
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
  // Tests that run in the background would pass on an ignored SIGINT.
  const auto inherited = std::signal(SIGINT, SIG_DFL);
  pid_t child = 0;
  errno = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  std::signal(SIGINT, inherited);
  require(errno == 0, "posix_spawn");
  posix_spawn_file_actions_destroy(&actions);
  return child;
}

}  // namespace treadle::test
