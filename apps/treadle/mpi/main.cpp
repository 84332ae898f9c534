// What `treadle` becomes under a launcher.
#include <fmt/core.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <functional>
#include <new>
#include <optional>
#include <string>

#include <treadle/core/error.hpp>
#include <treadle/core/numbering.hpp>
#include <treadle/core/threads.hpp>

#include "arguments.hpp"
#include "mpi/commands.hpp"
#include "mpi/join.hpp"
#include "mpi/world.hpp"
#include "operand_name.hpp"
#include "output/console.hpp"

namespace treadle::cli {
namespace {

void check_same_words(const std::string& own) {
  const std::string first = of_first_rank(own);
  mpi::together(MPI_COMM_WORLD, [&] {
    if (own == first) return;
    throw Error(
        fmt::format("it was given '{}', but rank 0 '{}'; ranks share one job, so to run "
                    "one on each, unset {}",
                    own, first, current_launch().ranks_variable));
  });
}

std::string checksum_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string piece(1 << 16, '\0');
  std::size_t sum = 0;
  while (const auto size = file.read(piece.data(), std::ssize(piece)).gcount()) {
    sum = 31 * sum + std::hash<std::string_view>{}(std::string_view(piece).substr(0, size));
  }
  return std::to_string(sum);
}

/// One name may lead each node, or each working directory, to a file of its own.
void check_same_file(const std::string& operand) {
  const std::string path = OperandName(operand).file;
  struct stat status{};
  const bool is_seen =
      path != "/dev/stdin" && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
  const auto differs = [&](const auto& describe) {
    const std::string own = is_seen ? describe() : "";
    const std::string first = of_first_rank(own);
    return on_any_rank(is_seen && !first.empty() && own != first);
  };
  // The device is left out, since each node gives a shared file system a number of its own.
  const auto stamp = [&] {
    return fmt::format("{} {} {} {}", status.st_size, status.st_ino, status.st_ctim.tv_sec,
                       status.st_ctim.tv_nsec);
  };
  if (differs(stamp) && differs([&] { return checksum_of(path); })) {
    throw Error(path + ": the ranks see different files under this name");
  }
}

/// Collective. Throws unless all ranks were given one job: the same arguments, and under their
/// names the same files or none. No arguments stand for a call for help.
void check_same_job(const std::optional<Arguments>& arguments) {
  check_same_words(arguments ? arguments->canonical_text : "--help");
  if (!arguments) return;
  for (const std::string& path :
       {arguments->matrix, arguments->b, arguments->x, arguments->x0, arguments->coordinates})
    check_same_file(path);
  for (const std::string& path : arguments->near_null) check_same_file(path);
}

Status run_job(int argc, const char* const* argv) {
  try {
    std::optional<Arguments> arguments;
    mpi::together(MPI_COMM_WORLD, [&] { arguments = parse_arguments(argc, argv); });
    check_same_job(arguments);
    return arguments ? run_on_ranks(*arguments) : Status::done;
  } catch (const Error& error) {  // on every rank
    if (is_first_rank()) tell(error.what());
    return Status::bad_input;
  } catch (const std::exception& error) {
    tell(dynamic_cast<const std::bad_alloc*>(&error) ? "out of memory" : error.what());
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(Status::bad_input));
    return Status::bad_input;
  }
}

}  // namespace
}  // namespace treadle::cli

int main(int argc, char** argv) try {
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails like any other
  const treadle::MessageNumbering as_in_files(1);
  treadle::cli::join_job(treadle::current_launch());
  const treadle::cli::Status status = treadle::cli::run_job(argc, argv);
  MPI_Finalize();
  return static_cast<int>(status);
} catch (const std::exception& error) {
  treadle::cli::tell(error.what());
  return static_cast<int>(treadle::cli::Status::bad_input);
}
