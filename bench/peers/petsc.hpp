#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench_paths.hpp"
#include "harness/child.hpp"
#include "harness/problem.hpp"
#include "harness/timing.hpp"

namespace bench {

/// PETSc under mpirun, one rank a core. petsc_ranks.cpp lists what it can be asked.
class Petsc {
 public:
  static bool installed() { return !std::string(kPetscProgram).empty(); }

  /// A job of so many ranks that holds the problem. Jobs are slow to start, so they are kept.
  Child& load(const Problem& problem, int ranks) {
    const std::vector<std::string> command{kMpiexec,
                                           "-n",
                                           std::to_string(ranks),
                                           "--allow-run-as-root",
                                           "--map-by",
                                           "core",
                                           "--bind-to",
                                           "core:overload-allowed",
                                           "--mca",
                                           "btl",
                                           "self,vader",
                                           "--oversubscribe",
                                           "-x",
                                           "OMP_NUM_THREADS=1",
                                           "-x",
                                           "OPENBLAS_NUM_THREADS=1",
                                           kPetscProgram};
    Child& job = jobs_.try_emplace(ranks, command).first->second;
    job.ask("load " + problem.file);
    return job;
  }

  std::vector<Contender> products(const Problem& problem, int ranks) {
    std::vector<Contender> contenders;
    if (!installed()) return contenders;
    for (const int choice : problem.thread_choices(ranks)) {
      Child& job = load(problem, choice);
      contenders.push_back({"PETSc", [&job] { return job.ask("multiply").front(); }});
    }
    return contenders;
  }

 private:
  std::map<int, Child> jobs_;
};

}  // namespace bench
