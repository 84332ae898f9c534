#include "launch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <treadle/core/error.hpp>

namespace treadle::cli {
namespace {

int number_in(const char* variable) {
  const char* const text = std::getenv(variable);
  return text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : 0;
}

bool were_given_to_all(std::span<char* const> words) {
  const char* const given = std::getenv("OMPI_ARGV");
  return number_in("OMPI_NUM_APP_CTX") == 1 &&
         fmt::format("{}", fmt::join(words, " ")) == (given != nullptr ? given : "");
}

}  // namespace

Launch::Launch(std::span<char* const> words)
    : ranks(number_in("OMPI_COMM_WORLD_SIZE")),
      rank(ranks > 0 ? number_in("OMPI_COMM_WORLD_RANK") : 0),
      has_several_commands(number_in("OMPI_NUM_APP_CTX") > 1),
      repeats_first_rank(rank > 0 && were_given_to_all(words)) {}

void become(const char* name, const char* need, char* const* argv) {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
  execv(program.c_str(), argv);
  throw Error(fmt::format("{}: {}; it is built only where {} is found", program.string(),
                          std::strerror(errno), need));
}

}  // namespace treadle::cli
