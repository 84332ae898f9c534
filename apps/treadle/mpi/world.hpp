// The few collective calls that the program makes itself.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <treadle/mpi.hpp>

namespace treadle::cli {

inline bool is_first_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 0;
}

/// What it throws is thrown on all ranks.
inline void on_first_rank(const std::function<void()>& work) {
  mpi::together(MPI_COMM_WORLD, is_first_rank() ? work : [] {});
}

inline bool on_any_rank(bool own) {
  int found = own ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &found, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return found != 0;
}

inline std::int64_t of_first_rank(std::int64_t value) {
  MPI_Bcast(&value, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
  return value;
}

inline std::string of_first_rank(std::string text) {
  text.resize(of_first_rank(std::ssize(text)));
  MPI_Bcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, MPI_COMM_WORLD);
  return text;
}

}  // namespace treadle::cli
