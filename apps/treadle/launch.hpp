// What mpirun says of this process. The programs that link MPI and CUDA are apart, so that no other
// run pays for loading them.
#pragma once

#include <span>

namespace treadle::cli {

struct Launch {
  /// `words` are those after the program's name.
  explicit Launch(std::span<char* const> words);

  int ranks;  ///< 0 without mpirun
  int rank;
  bool has_several_commands;  ///< as in `mpirun a : b`
  /// On a later rank, whether mpirun itself gave these words to every rank. A script may not have.
  bool repeats_first_rank;
};

/// Replaces this process by another program from the same folder, which is built only where `need`
/// is found. Throws Error if there is none.
[[noreturn]] void become(const char* name, const char* need, char* const* argv);

}  // namespace treadle::cli
