// Threads that share a communicator, under MPI_THREAD_MULTIPLE.
#include <gmock/gmock.h>

#include <array>
#include <thread>

#include "mpi/own_lines.hpp"
#include "solve/systems.hpp"

namespace treadle::test {
namespace {

constexpr int kProducts = 30;

/// Runs `work(0)` and `work(1)` at once. Odd ranks start them in the other order.
template <class Work>
void on_two_threads(const Work& work) {
  const std::jthread other(work, own_rank() % 2);
  work(1 - own_rank() % 2);
}

TEST(SharedCommunicator, ThreadsMultiplyWithAMatrixEach) {
  const int next = (own_rank() + 1) % rank_count();
  const auto shift = [&] {
    return mpi::Matrix<double>::from_rows(MPI_COMM_WORLD, rank_count(), std::array{0, 1},
                                          std::array{next}, std::array{1.0});
  };
  std::array matrices{shift(), shift()};
  on_two_threads([&](int which) {
    for (int round = 0; round < kProducts; ++round) {
      const double base = 1000 * which + 10 * round;
      std::array<double, 1> y{};
      matrices[which].multiply(std::array{base + own_rank()}, y);
      EXPECT_EQ(y[0], base + next);
    }
  });
}

TEST(SharedCommunicator, ThreadsSolveWithASolverEach) {
  const std::array a{convection<double>(5, 1, 0.5).csr(), convection<double>(6, 1, 0.5).csr()};
  std::array solvers{OwnLines(a[0]).solver_of_rows(), OwnLines(a[1]).solver_of_rows()};
  on_two_threads([&](int which) {
    const std::vector<double> b(solvers[which].b_segment().size(), 1);
    std::vector<double> x(b.size());
    EXPECT_TRUE(solvers[which].solve(b, x).converged);
  });
}

TEST(SharedCommunicator, ThreadsScanOnADuplicateEach) {
  std::array<MPI_Comm, 2> own{};
  for (MPI_Comm& each : own) MPI_Comm_dup(MPI_COMM_WORLD, &each);
  on_two_threads([&](int which) {
    for (int round = 0; round < 3; ++round) {
      std::array total{which + 1};
      mpi::inclusive_scan(own[which], total, total);
      EXPECT_EQ(total[0], (which + 1) * (own_rank() + 1));
    }
  });
  for (MPI_Comm& each : own) MPI_Comm_free(&each);
}

TEST(SharedCommunicator, ScansThatOverlapOnOneRankAreRefusedOnAll) {
  MPI_Comm shared = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &shared);
  const auto scan_until_refused = [&](int /*which*/) {
    std::array<int, 1> total{};
    const std::string refusal = refusal_of([&] {
      for (;;) mpi::inclusive_scan(shared, total, total);
    });
    EXPECT_THAT(refusal, testing::HasSubstr("two threads have used this communicator at once"));
  };
  own_rank() == 0 ? on_two_threads(scan_until_refused) : scan_until_refused(0);
  MPI_Comm_free(&shared);
}

}  // namespace
}  // namespace treadle::test
