#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/child.hpp"
#include "harness/mpirun.hpp"
#include "harness/problem.hpp"
#include "harness/timing.hpp"

namespace bench {

/// PETSc under mpirun, one rank a core. petsc_ranks.cpp lists what it can be asked.
class Petsc {
 public:
  static constexpr double kPatience = 300;  ///< seconds a solve

  struct Solved {
    double seconds;  ///< of set-up and solve
    std::int64_t iterations;
  };

  static bool installed() { return !std::string(kPetscProgram).empty(); }

  /// A job of so many ranks. Jobs are slow to start, so they are kept.
  Child& job(int ranks) {
    return jobs_.try_emplace(ranks, on_ranks(ranks, kPetscProgram)).first->second;
  }

  Child& load(const Problem& problem, int ranks) {
    job(ranks).ask("load " + problem.file);
    return job(ranks);
  }

  std::vector<Contender> products(const Problem& problem, int ranks) {
    std::vector<Contender> contenders;
    if (!installed()) return contenders;
    for (const int choice : problem.thread_choices(ranks)) {
      Child& loaded = load(problem, choice);
      contenders.push_back({"PETSc", [&loaded] { return loaded.ask("multiply").front(); }});
    }
    return contenders;
  }

  /// `b` is "random", "ones" or "own"; see petsc_ranks.cpp.
  void pose(int ranks, const std::string& file, const std::string& b, double rtol = kSolvedAt) {
    job(ranks).ask(fmt::format("system {} {} {}", b, rtol_ = rtol, file));
  }

  /// Solves the job's `system` as PETSc's options say. Returns nothing if the true residual is too
  /// large at the end, or when `most_seconds` are over.
  std::optional<Solved> solve(int ranks, const std::string& options,
                              double most_seconds = kPatience) {
    const auto answer = job(ranks).ask("solve " + std::to_string(most_seconds) + " " + options);
    if (answer.at(1) > rtol_) return std::nullopt;
    return Solved{answer[0], static_cast<std::int64_t>(answer.at(2))};
  }

 private:
  std::map<int, Child> jobs_;
  double rtol_ = kSolvedAt;
};

}  // namespace bench
