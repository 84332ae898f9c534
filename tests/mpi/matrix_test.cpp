// Every rank makes the whole matrix, lends its own part, and checks its segment of the product.
#include <gmock/gmock.h>

#include <filesystem>
#include <numeric>

#include <treadle/io/files.hpp>

#include "mpi/own_lines.hpp"
#include "solve/systems.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;
using enum Exchange;

template <Scalar T>
void expect_serial_product(mpi::Matrix<T> spread, const Csr<T>& a) {
  EXPECT_EQ(spread.rows(), a.rows());
  EXPECT_EQ(spread.cols(), a.cols());
  const auto [own_x, own_y] = std::pair(spread.x_segment(), spread.y_segment());
  for (const unsigned seed : {1, 2}) {
    const std::vector<T> x = random_vector<T>(a.cols(), seed);
    std::vector<T> y(own_y.size(), T(NAN));
    spread.multiply(std::span(x).subspan(own_x.begin, own_x.size()), y);
    std::int64_t wrong = 0;
    for (auto i = own_y.begin; i < own_y.end; ++i) {
      double size = 0;
      for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) size += std::abs(a.values()[k]);
      const auto error = std::abs(Exact(y[i - own_y.begin]) - row_times(a, i, x));
      wrong += error <= 64 * detail::kEpsilon<T> * size ? 0 : 1;
    }
    EXPECT_EQ(wrong, 0);
  }
}

template <Scalar T>
void expect_every_exchange(const Csr<T>& a) {
  expect_serial_product(OwnLines<T>(a).as_rows(), a);
  const Csr<T> transposed = transpose(detail::rows_of(a), detail::Team(1));
  const OwnLines<T> columns(transposed);
  for (const Exchange exchange :
       {neighbours, overlapped, synchronous, alternating, ring, allreduce}) {
    SCOPED_TRACE(name(exchange));
    expect_serial_product(columns.as_columns({.exchange = exchange}), a);
  }
}

TEST(MatrixOnRanks, MultipliesInEveryScalarType) {
  expect_every_exchange(convection<double>(12, 1, 0.5).csr());
  expect_every_exchange(convection<float>(5, 1, 0.5).csr());
  expect_every_exchange(convection<std::complex<double>>(5, 1, 0.5).csr());
  expect_every_exchange(rectangular<std::complex<float>>(20, 20).csr());
}

TEST(MatrixOnRanks, MultipliesRectangularTinyAndEmptyOnes) {
  for (const auto& [rows, cols] : {std::pair(90, 40), {17, 60}, {1, 1}, {2, 3}}) {
    expect_every_exchange(rectangular<double>(rows, cols).csr());
  }
  for (const auto& [rows, cols] : {std::pair(0, 0), {5, 0}, {0, 5}, {4, 4}}) {
    expect_every_exchange(Entries<double>(rows, cols).csr());
  }
}

TEST(MatrixOnRanks, TakesTheOptionsAndUpdatesOfOneProcess) {
  using C = std::complex<double>;
  const Csr<C> a = rectangular<C>(50, 30).csr();
  const Matrix<C> alone(a);
  for (const Exchange exchange : {neighbours, overlapped, ring}) {
    mpi::Csr<C> csr(MPI_COMM_WORLD, some_entries(scaled(a, 2.0)),
                    {Layout::cyclic_columns, exchange});
    const std::array sides{csr.x(), csr.y()};
    mpi::Matrix<C> spread(std::move(csr));
    spread.update(some_entries(a));
    for (const Operation operation : {Operation::plain, Operation::transpose, Operation::adjoint}) {
      const MultiplyOptions<C> how{
          .alpha = {1, 2}, .beta = -3, .operation = operation, .vectors = 2};
      const int in = operation == Operation::plain ? 0 : 1;
      const std::vector<C> x = random_vector<C>(in == 0 ? 60 : 100, 1);
      std::vector<C> y = random_vector<C>(in == 0 ? 100 : 60, 2);
      Buffer<C> own = sides[1 - in].scatter<C>(y, 2);
      spread.multiply(sides[in].scatter<C>(x, 2), own, how);
      alone.multiply(x, y, how);
      const Buffer<C> expected = sides[1 - in].scatter<C>(y, 2);
      EXPECT_LT(largest_difference<C>({own.begin(), own.end()}, {expected.begin(), expected.end()}),
                1e-12);
    }
  }
}

TEST(MatrixOnRanks, TakesNewRowsOrKeepsItsOld) {
  const Csr<double> a = convection<double>(12, 1, 0.5).csr();
  const Csr<double> other = diffusion<double>(12, 1).add(3, 140, 1).csr();
  mpi::Matrix<double> spread = OwnLines<double>(other).as_rows();
  OwnLines<double> own(a);
  spread.update(own.offsets, own.indices, own.values);
  if (own_rank() == 0) own.indices.front() = 144;
  EXPECT_THAT(refusal_of([&] { spread.update(own.offsets, own.indices, own.values); }),
              HasSubstr("column index 144"));
  EXPECT_THAT(refusal_of([&] { spread.update(Triplets<double>{3, 3}); }),
              HasSubstr("keep the size 144 x 144"));
  expect_serial_product(std::move(spread), a);
}

TEST(MatrixOnRanks, SendsMessagesTooLargeToBuffer) {
  constexpr int kSize = 40'000;
  Entries<double> far(kSize);
  for (int i = 0; i < kSize; ++i) far.add(i, kSize - 1 - i, 1 + i % 7);
  expect_every_exchange(far.csr());
}

TEST(MatrixOnRanks, MultipliesOneFromAnApplication) {
  const std::filesystem::path path = TREADLE_SHARED_DIR "/matrices/lp_e226.mtx.gz";
  if (!exists(path)) GTEST_SKIP() << path << " is absent";
  expect_every_exchange(read_matrix<double>(path));
}

TEST(MatrixOnRanks, TakesUnsortedAndRepeatedIndices) {
  const int last = rank_count() - 1;
  auto a = mpi::Matrix<double>::from_rows(MPI_COMM_WORLD, rank_count(), std::array{0, 3},
                                          std::array{last, 0, last}, std::array{1.0, 10.0, 2.0});
  std::array<double, 1> y{};
  a.multiply(std::array{own_rank() + 1.0}, y);
  EXPECT_EQ(y[0], 10 + 3 * rank_count());
}

TEST(MatrixOnRanks, OutlivesItsCommunicatorAndLeavesItsMessagesAlone) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, own_rank() % 2, 0, &half);
  int ranks = 0;
  MPI_Comm_size(half, &ranks);
  int stray = 0;
  MPI_Request waiting = MPI_REQUEST_NULL;
  MPI_Irecv(&stray, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &waiting);
  auto a =
      mpi::Matrix<double>::from_rows(half, ranks, std::array{0, 1}, std::array{0}, std::array{2.0});
  MPI_Cancel(&waiting);
  MPI_Status status{};
  MPI_Wait(&waiting, &status);
  int cancelled = 0;
  MPI_Test_cancelled(&status, &cancelled);
  EXPECT_NE(cancelled, 0);
  MPI_Comm_free(&half);

  std::array<double, 1> y{};
  a.multiply(std::array{own_rank() + 1.0}, y);
  EXPECT_EQ(y[0], 2 * (own_rank() % 2 + 1));
}

TEST(MatrixOnRanks, ThrowsOneRanksErrorOnAll) {
  const bool is_last = own_rank() == rank_count() - 1;
  const std::string culprit = blame_of_last();
  const auto make = [](std::int64_t cols, int column, Exchange exchange = neighbours) {
    return mpi::Matrix<double>::from_rows(MPI_COMM_WORLD, cols, std::array{0, 1},
                                          std::array{column}, std::array{1.0},
                                          {.exchange = exchange});
  };
  EXPECT_THAT(refusal_of([&] { make(20, is_last ? 20 : 0); }),
              HasSubstr(culprit + "entry 0 has column index 20"));
  EXPECT_THAT(refusal_of([&] { make(20, 0, is_last ? ring : neighbours); }),
              HasSubstr(culprit + "the exchange ring needs a matrix that is held by columns"));
  if (rank_count() > 1) {
    EXPECT_THAT(
        refusal_of([&] { make(20 + own_rank(), 0); }),
        HasSubstr("the number of columns must be the same on every rank, but runs from 20"));
    const auto in_float = [] {
      return mpi::Matrix<float>::from_rows(MPI_COMM_WORLD, 20, {}, {}, {});
    };
    EXPECT_THAT(refusal_of([&] { is_last ? in_float().rows() : make(20, 0).rows(); }),
                HasSubstr("the size of a value must be the same"));
  }

  auto a = make(rank_count(), 0);
  std::array y{7.0};
  EXPECT_THAT(refusal_of([&] { a.multiply(std::vector<double>(is_last ? 2 : 1), y); }),
              HasSubstr(culprit + "x has 2 values"));
  EXPECT_TRUE(!is_last || y[0] == 7);
  a.multiply(std::array{3.0}, y);
  EXPECT_EQ(y[0], 3);
}

}  // namespace
}  // namespace treadle::test
