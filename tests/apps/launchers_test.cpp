// How the program finds its job, and how it ends when there is none to join.
#include <gmock/gmock.h>

#include <cmath>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

class Launchers : public Program {
 protected:
  /// Runs a line of shell in the scratch folder. The program is $0.
  Result shell(const std::string& line) const {
    return run({}, "cd " + path("") + "; unset OMP_NUM_THREADS; " + line + "; exit $?; true");
  }

  /// Has the launcher run `script`, which knows its rank as $r, with a program and `words`.
  Result in_job(const std::string& launcher, const std::string& script,
                const std::string& words = R"("$0")") const {
    write("job.sh", "#!/bin/sh\nr=$OMPI_COMM_WORLD_RANK$PMI_RANK\n" + script + "\n");
    return shell("chmod +x job.sh; " + launcher + " ./job.sh " + words);
  }

  void expect_shared_product(const Result& result) const {
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.number("ranks"), 2);
    const double all = shell(R"("$0")" + kProduct).number("threads");
    EXPECT_EQ(result.number("threads"), std::max(1.0, std::floor(all / 2)));
  }

  static void expect_cause(const Result& result, const std::string& cause) {
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.err, testing::HasSubstr(cause));
  }

  static inline const std::string kProduct = " multiply poisson2d:20 --json";
  /// What srun gives each of two tasks, but for its rank.
  static inline const std::string kStep =
      "SLURM_NTASKS=2 SLURM_STEP_NUM_TASKS=2 SLURM_STEP_TASKS_PER_NODE=2 SLURM_NODEID=0 "
      "SLURM_CPUS_ON_NODE=$(nproc) ";
  /// Rank 0 calls MPI_Init only once rank 1 has gone, so that the launcher sees no fault in that.
  static inline const std::string kOnlyRank0 = R"(
      if [ $r = 1 ]; then echo $$ > id; mv id gone; exit 0; fi
      until [ -e gone ] && [ ! -e /proc/$(cat gone) ]; do sleep 0.05; done
      exec $1 solve poisson2d:3)";
};

TEST_F(Launchers, ACommandForOneRankRunsWhereAScriptStartsIt) {
  const Result result = in_job(mpirun(2), "[ $r = 0 ] || exec " TREADLE_PROGRAM R"( "$@")",
                               "convert poisson2d:2 a.mtx");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, testing::HasSubstr("rank 1 of 2 runs it alone"));
  EXPECT_THAT(read("a.mtx"), testing::StartsWith("%%MatrixMarket"));
}

TEST_F(Launchers, ALaterRankDoesNotSpoilTheOutputOfTheFirst) {
  expect_cause(shell(kStep + R"(SLURM_PROCID=1 "$0" scan - -o sums.txt < /dev/null)"),
               "rank 1 may not get the standard input");
  EXPECT_THAT(files(), testing::IsEmpty());
  write("x.txt", "1\n2\n");
  expect_cause(shell(kStep + R"(SLURM_PROCID=1 "$0" scan x.txt -o x.txt)"), "written over x.txt");
  EXPECT_EQ(read("x.txt"), "1\n2\n");
}

TEST_F(Launchers, ASolveEndsIfAnotherRankHas) {
  // Open MPI may notice first, depending on when it has seen rank 1 end.
  const Result result = in_job(mpirun(2), kOnlyRank0);
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, testing::ContainsRegex("another rank has ended|exiting improperly"));
}

TEST_F(Launchers, ASolveWaitsOnlySoLongForAnotherRank) {
  const std::string script = "[ $r = 1 ] && exec sleep 200; exec $1 solve poisson2d:3";
  expect_cause(in_job("TREADLE_JOIN_SECONDS=0.5 " + mpirun(2), script),
               "on rank 0 of 2: not all ranks have started this command in 0.5 s");
}

TEST_F(Launchers, ASlurmStepIsOneJob) {
  // mpirun stands in for the PMIx server of srun --mpi=pmix.
  expect_shared_product(in_job(
      mpirun(2), "unset OMPI_COMM_WORLD_SIZE OMPI_COMM_WORLD_RANK OMPI_COMM_WORLD_LOCAL_SIZE\n" +
                     kStep + "SLURM_PROCID=$r exec $1" + kProduct));
}

TEST_F(Launchers, WhatIsNoJobRunsAlone) {
  const std::string product = R"("$0")" + kProduct;
  const double all = shell(product).number("threads");
  for (const std::string& variables :
       Words{"SLURM_NTASKS=8 SLURM_TASKS_PER_NODE=8 SLURM_PROCID=0 ",  // a batch script
             "SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=1 SLURM_STEP_TASKS_PER_NODE=1 ",
             // A rank that has unset its variable, under a daemon that is a step.
             kStep + "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=1 "}) {
    const Result result = shell(variables + product);
    EXPECT_FALSE(result.has("ranks")) << variables;
    EXPECT_EQ(result.number("threads"), all) << variables;
    EXPECT_EQ(result.err, "");
  }
}

TEST_F(Launchers, OnlyItsTerminalTellsSlurmsShellFromAStepStartedThere) {
  const std::string variables = kStep + "SLURM_PROCID=0 SLURM_PTY_PORT=1 ";
  const Result in_shell = shell(variables + R"(script -qec "$0 info poisson2d:3" log </dev/null)");
  EXPECT_EQ(in_shell.status, 0) << in_shell.err;
  EXPECT_THAT(in_shell.out, testing::Not(testing::HasSubstr("warning")));
  EXPECT_THAT(shell(variables + R"(setsid -w "$0" info poisson2d:3)").err,
              testing::HasSubstr("rank 0 of 2"));
}

#ifdef TREADLE_MPICH_PROGRAM
class WithMpich : public Launchers {
 protected:
  // Keeps UCX to shared memory. MPICH does not free all that it allocates.
  static inline const std::string kSettings = "UCX_TLS=self,posix ASAN_OPTIONS=detect_leaks=0 ";
  static inline const std::string kMpiexec = kSettings + TREADLE_MPICH_MPIEXEC " -n 2 ";
};

TEST_F(WithMpich, RanksShareAJobAndTheProcessors) {
  expect_shared_product(shell(kMpiexec + TREADLE_MPICH_PROGRAM + kProduct));
  const Result solve = shell(kMpiexec + TREADLE_MPICH_PROGRAM " solve poisson2d:4 --json");
  EXPECT_EQ(solve.number("ranks"), 2);
  EXPECT_LT(solve.number("residual"), 1e-9);
}

TEST_F(WithMpich, ACommandForOneRankGivesItsFile) {
  EXPECT_EQ(shell(R"("$0" convert poisson2d:9 alone.mtx)").status, 0);
  EXPECT_EQ(shell(kMpiexec + TREADLE_MPICH_PROGRAM " convert poisson2d:9 a.mtx").status, 0);
  EXPECT_EQ(read("a.mtx"), read("alone.mtx"));
}

TEST_F(WithMpich, ASolveEndsIfAnotherRankHas) {
  expect_cause(in_job(kMpiexec, kOnlyRank0, TREADLE_MPICH_PROGRAM), "another rank has ended");
}

TEST_F(WithMpich, ALauncherOfAnotherMpiIsRefused) {
  expect_cause(shell(kMpiexec + R"("$0")" + kProduct),
               "MPICH's mpiexec started 2 ranks, but treadle-mpi is built with Open MPI");
  expect_cause(shell(kSettings + mpirun(2) + " " TREADLE_MPICH_PROGRAM + kProduct),
               "Open MPI's mpirun started 2 ranks, but treadle-mpi is built with MPICH");
  expect_cause(shell(kSettings + kStep + "SLURM_PROCID=0 " TREADLE_MPICH_PROGRAM + kProduct),
               "--mpi=pmi2");
}
#endif

}  // namespace
}  // namespace treadle::test
