// The public Factorization class.
#include <gmock/gmock.h>

#include <cfloat>
#include <thread>

#include <treadle/direct/factorization.hpp>
#include <treadle/sparse/model_problems.hpp>
#include <treadle/sparse/operations.hpp>

#include "core/supervision.hpp"
#include "direct/awkward.hpp"
#include "support/threads.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;

/// For a random x, which must come back accurate.
template <Scalar T>
std::vector<T> recovered(const Factorization<T>& factors, const Csr<T>& a, double error = 1e-9) {
  const std::vector<T> expected = random_vector<T>(a.rows(), 3);
  std::vector<T> x = product(a, expected);
  factors.solve(x, x);
  EXPECT_LT(largest_difference(x, expected), error);
  return x;
}

/// Its factors cost enough for single precision to pay.
Csr<double> solid(double shift = 0, double wind = 0) {
  Csr<double> a = poisson(3, 20);
  for (int i = 0; i < a.rows(); ++i) {
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k)
      a.values()[k] += a.columns()[k] == i ? shift : wind * (a.columns()[k] > i ? 1 : -1);
  }
  return a;
}

double solid_eigenvalue(int index) {
  double sum = 0;
  for (const int k : {index % 20, index / 20 % 20, index / 400})
    sum += 2 - 2 * std::cos(M_PI * (k + 1) / 21);
  return sum;
}

TEST(Factorization, PicksTheKindOrIsTold) {
  using enum FactorKind;
  using C = std::complex<double>;
  for (const int side : {5, 25}) {
    const Csr<double> definite = diffusion<double>(side, 1).csr();
    const Csr<double> indefinite = diffusion<double>(side, -1).csr();
    EXPECT_EQ(Factorization<double>(definite).kind(), cholesky);
    EXPECT_EQ(Factorization<double>(indefinite).kind(), ldlt);
    EXPECT_EQ(Factorization<double>(convection<double>(side, 1, 3).csr()).kind(), lu);
    for (const FactorKind kind : {cholesky, ldlt, lu}) {
      const Factorization<double> factors(definite.view(), {.kind = kind});
      EXPECT_EQ(factors.kind(), kind);
      recovered(factors, definite);
    }
    EXPECT_THROW(Factorization<double>(indefinite, {.kind = cholesky}), NotPositiveDefinite);
  }
  const Factorization<C> symmetric(Entries<C>(2).add(0, 1, {0, 1}).add(1, 0, {0, 1}).csr());
  EXPECT_EQ(symmetric.kind(), ldlt);
  EXPECT_THAT(refusal_of([&] { symmetric.inertia(); }), HasSubstr("Hermitian"));
}

TEST(Factorization, RefusesBadInputAndKeepsItsFactors) {
  const Csr<double> a = diffusion<double>(5, -1).csr();
  Factorization<double> factors(a, {.kind = FactorKind::ldlt});
  const auto refusal = [&](const Entries<double>& other) {
    return refusal_of([&] { factors.update(other.csr()); });
  };
  EXPECT_THAT(refusal(Entries<double>(2, 3)), HasSubstr("2 x 3"));
  EXPECT_THAT(refusal(diffusion<double>(5, 1).add(2, 3, NAN)), HasSubstr("NaN at row 2, column 3"));
  EXPECT_THAT(refusal(convection<double>(5, 1, 1)), HasSubstr("not symmetric, as ldlt needs"));
  std::vector<double> x(25, 7);
  EXPECT_THAT(refusal_of([&] { factors.solve(x, x, {.vectors = 2}); }),
              HasSubstr("must hold 2 vectors"));
  EXPECT_THAT(x, testing::Each(7));
  recovered(factors, a);
}

TEST(Factorization, TakesNothingAtAllAndExtremeScales) {
  const Factorization<double> empty((Csr<double>()));
  empty.solve({}, {}, {.vectors = 3});
  EXPECT_EQ(empty.log_determinant().sign, 1);
  EXPECT_THAT(empty.inverse_diagonal(), testing::IsEmpty());
  EXPECT_EQ(Factorization<double>(Entries<double>(4).csr()).inertia(), (Inertia{0, 0, 4}));
  for (const double scale : {1e-280, 1e280}) {
    for (const Entries<double>& entries :
         {saddle_point<double>(9, 1, 1), convection<double>(20, 1, 9)}) {
      const Csr<double> a = scaled(entries.csr(), scale);
      recovered(Factorization<double>(a), a);
    }
  }
}

TEST(Factorization, KnowsItsCostBeforeItFactors) {
  const Csr<double> a = convection<double>(40, 1, 3).csr();
  auto factors = Factorization<double>::analyse(a);
  const FactorizationCost cost = factors.cost();
  EXPECT_GT(cost.entries, a.nonzeros());
  EXPECT_GT(cost.bytes, 8 * cost.entries);
  EXPECT_THAT(refusal_of([&] { factors.singular_row(); }), HasSubstr("no factors"));
  factors.update(a);
  recovered(factors, a);
  recovered(Factorization<double>(a, {.max_memory = cost.bytes}), a);
  EXPECT_THAT(refusal_of([&] { Factorization<double>(a, {.max_memory = cost.bytes / 4}); }),
              HasSubstr("does not fit"));
}

TEST(Factorization, KeepsToItsMemoryWhenPivotingAddsFill) {
  // All the rows with a tiny diagonal but a few must wait for the root.
  const Csr<double> tall = rectangular<double>(600, 60).csr();
  Entries<double> entries(660);
  for (int i = 0; i < 600; ++i) {
    entries.add(i, i, 1e-9);
    for (auto k = tall.offsets()[i]; k < tall.offsets()[i + 1]; ++k)
      entries.add(i, 600 + tall.columns()[k], tall.values()[k])
          .add(600 + tall.columns()[k], i, tall.values()[k]);
  }
  for (int j = 600; j < 660; ++j) entries.add(j, j, -1e-9);
  const Csr<double> a = entries.csr();
  const std::int64_t foreseen = Factorization<double>::analyse(a).cost().bytes;
  EXPECT_THAT(refusal_of([&] { Factorization<double>(a, {.max_memory = foreseen + 1000}); }),
              HasSubstr("does not fit"));
  EXPECT_EQ(Factorization<double>(a).inertia(), (Inertia{600, 60, 0}));

  for (int i = 0; i < 660; ++i) entries.add(i, i, i < 600 ? 1 : -1);
  const Csr<double> easy = entries.csr();
  Factorization<double> factors(easy, {.max_memory = foreseen + 1000});
  EXPECT_THROW(factors.update(a), Error);
  factors.update(easy);
  recovered(factors, easy, 1e-6);
}

TEST(Factorization, FitsItsCostWithoutSupernodes) {
  Entries<double> entries(500);
  for (int i = 0; i < 500; ++i) entries.add(i, i, 4);
  for (int i = 1; i < 500; ++i) entries.add(i, i - 1, 1).add(i - 1, i, 2);
  const Csr<double> a = entries.csr();
  const std::int64_t foreseen = Factorization<double>::analyse(a).cost().bytes;
  recovered(Factorization<double>(a, {.max_memory = foreseen}), a);
}

TEST(Factorization, InvertsBesideDenseRowsAndATinyPivot) {
  constexpr int kSize = 1000;
  const std::vector<double> border = random_vector<double>(2 * kSize, 1);
  Entries<double> entries(kSize + 2);
  for (int i = 0; i < kSize; ++i) entries.add(i, i, i == 500 ? 1e-9 : 1);
  for (int k = 0; k < 2; ++k) {
    entries.add(kSize + k, kSize + k, -1);
    for (int i = 0; i < kSize; ++i) {
      const double value = i == 500 ? 0.7 + 0.2 * k : 0.01 * border[k * kSize + i];
      entries.add(i, kSize + k, value).add(kSize + k, i, value);
    }
  }
  for (const FactorKind kind : {FactorKind::ldlt, FactorKind::lu}) {
    const Factorization<double> factors(entries.csr(), {.kind = kind});
    std::vector<double> column(kSize + 2);
    column[500] = 1;
    factors.solve(column, column);
    EXPECT_NEAR(factors.inverse_diagonal()[500], column[500], 1e-10);
  }
}

TEST(Factorization, InvertsATriangleWhoseInverseIsHuge) {
  for (const int upper : {0, 1}) {
    Entries<double> entries(40);
    for (int i = 0; i < 40; ++i) entries.add(i, i, 2);
    for (int i = 1; i < 40; ++i) entries.add(i - upper, i - 1 + upper, -40);
    EXPECT_THAT(Factorization<double>(entries.csr()).inverse_diagonal(), testing::Each(0.5));
  }
}

TEST(Factorization, CountsNoSmallPivotOfAnotherPartAsZero) {
  Entries<float> entries(20'001);
  for (int i = 0; i < 20'000; ++i) entries.add(i, i, 1).add(i, i ^ 1, 0.9999F);
  EXPECT_EQ(Factorization<float>(entries.csr()).inertia(), (Inertia{20'000, 0, 1}));
}

TEST(Factorization, TakesManyFloatingPartsWithABorderEach) {
  constexpr int kParts = 25;
  constexpr int kLength = 3000;
  const std::vector<double> weights = random_vector<double>(kLength, 1);
  Entries<double> entries(kParts * (kLength + 1));
  for (int first = 0; first < kParts * (kLength + 1); first += kLength + 1) {
    for (int k = 0; k < kLength; ++k) {
      const int i = first + k;
      const double up = 2 + weights[k];
      const double down = 2 + weights[kLength - 1 - k];
      entries.add(i, first + kLength, 1).add(first + kLength, i, 1);
      if (k > 0)
        entries.add(i, i, up).add(i, i - 1, -up).add(i - 1, i - 1, down).add(i - 1, i, -down);
    }
  }
  const Csr<double> a = entries.csr();
  const Factorization<double> factors(a);
  ASSERT_EQ(factors.singular_row(), std::nullopt);
  recovered(factors, a, 1e-3);
}

TEST(Factorization, NewValuesMayChangePivotsSymmetryAndPattern) {
  for (const int side : {6, 24}) {
    Factorization<double> factors(convection<double>(side, 1, 1).csr());
    for (const Entries<double>& entries :
         {convection<double>(side, 2, 1.5), convection<double>(side, -8, 1e4),
          convection<double>(side, 1, 0), convection<double>(side, -3, 0),
          saddle_point<double>(side, 1, 1)}) {
      const Csr<double> a = entries.csr();
      factors.update(a.view());
      recovered(factors, a);
    }
    factors.update(diffusion<double>(side, 0).csr());
    EXPECT_EQ(factors.inertia(), (Inertia{side * side - 1, 0, 1}));
    factors.update(diffusion<double>(side, 1e-9).csr());
    EXPECT_EQ(factors.inertia(), (Inertia{std::int64_t{side} * side, 0, 0}));
  }
}

TEST(Factorization, NewValuesReplaceAPivotThatHasGoneBad) {
  const auto with = [](double corner) {
    return Entries<double>(2).add(0, 0, corner).add(0, 1, 1).add(1, 0, 2).add(1, 1, corner).csr();
  };
  Factorization<double> factors(with(5), {.refine = false});
  for (const double corner : {1e-12, 0.0, 7.0}) {
    factors.update(with(corner));
    recovered(factors, with(corner), 1e-14);
  }
}

TEST(Factorization, SinglePrecisionGivesTheSameAnswers) {
  const Csr<double> a = solid(-0.5);
  const Factorization<double> factors(a);
  ASSERT_TRUE(factors.cost().is_single_precision);
  recovered(factors, a);
  Inertia expected;
  double logarithm = 0;
  for (int k = 0; k < a.rows(); ++k) {
    ++(solid_eigenvalue(k) > 0.5 ? expected.positive : expected.negative);
    logarithm += std::log(std::abs(solid_eigenvalue(k) - 0.5));
  }
  EXPECT_EQ(factors.inertia(), expected);
  EXPECT_NEAR(factors.log_determinant().log_abs, logarithm, 1e-8);
  EXPECT_FALSE(Factorization<double>::analyse(a, {.refine = false}).cost().is_single_precision);
  EXPECT_FALSE(
      Factorization<double>::analyse(a, {.mixed_precision = false}).cost().is_single_precision);
}

TEST(Factorization, GivesUpSinglePrecisionBesideAnEigenvalue) {
  Factorization<double> factors(solid(-solid_eigenvalue(0) - 1e-10));
  EXPECT_FALSE(factors.cost().is_single_precision);
  EXPECT_EQ(factors.inertia(), (Inertia{7999, 1, 0}));
}

TEST(Factorization, HasTheSameBitsOnAnyTeam) {
  for (const Mirroring mirroring : {Mirroring::hermitian, Mirroring::none}) {
    const Csr<double> a =
        AwkwardMatrix<double>({800, 3, mirroring, Awkwardness::saddle_point, 1}).csr();
    same_bits_on_any_team([&](int threads) {
      auto factors = Factorization<double>::analyse(a, {.refine = false, .threads = threads});
      on_threads(threads, [&] { factors.update(a); });
      std::vector<double> all = recovered(factors, a, 1e-4);
      all.push_back(factors.log_determinant().log_abs);
      return all;
    });
  }
}

TEST(Factorization, LeavesEveryThreadItsSubnormals) {
  // A new caller has threads of its own, which start in the factorisation.
  std::jthread([] {
    const PretendedProcessors processors(3);
    const Factorization<double> factors(
        AwkwardMatrix<double>({450, 150, Mirroring::none, Awkwardness::none, 1}).csr());
    std::vector<double> values(3, DBL_MIN);
    detail::Team().for_each(3, [&](std::int64_t k) { values[k] /= 4; });
    EXPECT_THAT(values, testing::Each(testing::Gt(0)));
  }).join();
}

TEST(Factorization, SolvesManyVectorsAndFromSeveralThreads) {
  const Csr<double> a = convection<double>(16, 1, 3).csr();
  const Factorization<double> factors(a);
  const auto solve = [&] {
    std::vector<double> x = random_vector<double>(30 * a.rows(), 5);
    factors.solve(x, x, {Operation::transpose, 30});
    return x;
  };
  std::array<std::vector<double>, 3> found;
  {
    std::vector<std::jthread> threads;
    threads.reserve(found.size());
    for (std::vector<double>& x : found) threads.emplace_back([&] { x = solve(); });
  }
  EXPECT_THAT(found, testing::Each(solve()));
  const std::vector<double> b = random_vector<double>(30 * a.rows(), 5);
  EXPECT_LT(true_residual<double>(transpose(a), {b.end() - a.rows(), b.end()},
                                  {found[0].end() - a.rows(), found[0].end()}),
            1e-13);
}

TEST(Factorization, ReportsProgressAndCanBeInterrupted) {
  const Csr<double> a = solid(0, 0.1);
  std::vector<double> shares;
  auto factors = Factorization<double>::analyse(
      a, {.on_factoring = [&](double share) { shares.push_back(share); }});
  {
    const detail::Supervision stop(0, [&] {
      if (shares.size() > 2) throw std::range_error("stop");
    });
    EXPECT_THROW(factors.update(a), std::range_error);
  }
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_LT(shares.back(), 0.9);
  EXPECT_THAT(refusal_of([&] { recovered(factors, a); }), HasSubstr("no factors"));
  factors.update(a);
  EXPECT_NEAR(shares.back(), 1, 1e-9);
  recovered(factors, a);
}

}  // namespace
}  // namespace treadle::test
