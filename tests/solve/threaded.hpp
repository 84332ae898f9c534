#pragma once

#include <vector>

#include "solve/systems.hpp"
#include "support/threads.hpp"

namespace treadle::test {

/// A grid whose vectors have a block for each of seven threads.
inline constexpr int kSideForSevenThreads = 170;

/// Expects the solve itself, and not only its set-up, to run on so many threads.
template <Scalar T>
Solution<T> solved_on(int threads, const Csr<T>& a, const std::vector<T>& b,
                      SolverOptions options = {}) {
  options.threads = threads;
  const Solver<T> solver(a, options);
  Solution<T> solution{std::vector<T>(a.cols()), {}};
  on_threads(threads, [&] { solution.report = solver.solve(b, solution.x); });
  return solution;
}

}  // namespace treadle::test
