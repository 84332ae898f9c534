// The public Cholesky class.
#include <gmock/gmock.h>

#include <filesystem>
#include <set>
#include <thread>

#include <treadle/io/files.hpp>
#include <treadle/sparse/model_problems.hpp>

#include "solve/systems.hpp"
#include "support/threads.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;
using Ordering = CholeskyOrdering;

/// Nodes of up to `most_weight` unknowns, joined at random, with a dominant diagonal.
template <Scalar T>
Entries<T> network(int nodes, int links, int most_weight, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<int> firsts{0};
  for (int node = 0; node < nodes; ++node) {
    firsts.push_back(firsts.back() + 1 + static_cast<int>(random() % most_weight));
  }
  const std::vector<T> weights = random_vector<T>(101, seed);
  Entries<T> entries(firsts.back());
  for (int link = 0; link < nodes + links; ++link) {
    const int p = link < nodes ? link : static_cast<int>(random() % nodes);
    const int q = link < nodes ? link : static_cast<int>(random() % nodes);
    for (int i = firsts[p]; i < firsts[p + 1]; ++i) {
      for (int j = firsts[q]; j < firsts[q + 1]; ++j) {
        if (i != j) entries.join(i, j, weights[random() % weights.size()]);
      }
    }
  }
  for (int i = 0; i < firsts.back(); ++i) entries.add(i, i, 0.5);
  return entries;
}

/// |b - A x| over the norm of |A| |x| + |b|, in the maximum norm.
template <Scalar T>
double backward_error(const Csr<T>& a, const std::vector<T>& b, const std::vector<T>& x) {
  long double residual = 0;
  double size = 0;
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    double terms = std::abs(b[i]);
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
      terms += std::abs(a.values()[k] * x[a.columns()[k]]);
    }
    residual = std::max(residual, std::abs(Exact(b[i]) - row_times(a, i, x)));
    size = std::max(size, terms);
  }
  return static_cast<double>(residual / size);
}

template <Scalar T>
std::vector<T> checked_solutions(const Cholesky<T>& factor, const Csr<T>& a, int vectors = 1) {
  const std::vector<T> b = random_vector<T>(a.rows() * vectors, 5);
  std::vector<T> x(b.size(), T(NAN));
  factor.solve(b, x, vectors);
  for (const int v : {0, vectors / 2, vectors - 1}) {
    const auto one_of = [&](const std::vector<T>& all) {
      return std::vector<T>(all.begin() + v * a.rows(), all.begin() + (v + 1) * a.rows());
    };
    EXPECT_LT(backward_error(a, one_of(b), one_of(x)), detail::kIsSingle<T> ? 5e-6 : 1e-14);
  }
  return x;
}

template <Scalar T>
void expect_networks_solved(unsigned seeds) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const int nodes = 1 + static_cast<int>(random() % 90);
    const Csr<T> a =
        network<T>(nodes, static_cast<int>(random() % (4 * nodes)), 1 + seed % 3, seed).csr();
    const Cholesky<T> factor(a, {.ordering = seed % 2 == 0 ? Ordering::amd : Ordering::metis});
    checked_solutions(factor, a);
    checked_solutions(factor, a, 2 + seed % 29);
  }
}

TEST(Cholesky, SolvesRandomNetworksInEveryScalarType) {
  expect_networks_solved<double>(40);
  expect_networks_solved<float>(12);
  expect_networks_solved<std::complex<double>>(12);
  expect_networks_solved<std::complex<float>>(6);
}

template <Scalar T>
void expect_same_bits(const Csr<T>& a, Ordering ordering) {
  same_bits_on_any_team([&](int threads) {
    auto factor = Cholesky<T>::analyse(a, {.ordering = ordering, .threads = threads});
    on_threads(threads, [&] { factor.factor(a); });
    std::vector<T> all{factor.log_determinant()};
    for (const int vectors : {1, 5}) {
      on_threads(threads, [&] {
        std::ranges::copy(checked_solutions(factor, a, vectors), std::back_inserter(all));
      });
    }
    return all;
  });
}

TEST(Cholesky, HasTheSameBitsOnAnyTeam) {
  expect_same_bits(poisson(3, 15), Ordering::metis);
  expect_same_bits(network<std::complex<double>>(350, 1000, 2, 1).csr(), Ordering::amd);
  // A simplicial factor, whose threads share out the right-hand sides.
  const Csr<double> small = poisson(1, 4000);
  same_bits_on_any_team([&](int) { return checked_solutions(Cholesky<double>(small), small, 30); });
}

TEST(Cholesky, KnowsTheDeterminantOfAGrid) {
  for (const int side : {1, 5, 40}) {
    const auto eigenvalue = [&](int k) { return 2 - 2 * std::cos(M_PI * (k + 1) / (side + 1)); };
    double expected = 0;
    for (int k = 0; k < side * side; ++k)
      expected += std::log(eigenvalue(k / side) + eigenvalue(k % side));
    EXPECT_NEAR(Cholesky<double>(poisson(2, side)).log_determinant(), expected, 1e-12 * expected);
  }
}

TEST(Cholesky, CountsTheFillOfKnownShapes) {
  constexpr int kSize = 30;
  Entries<double> star(kSize);
  Entries<double> ring(kSize);
  Entries<double> full(kSize);
  for (int i = 0; i < kSize; ++i) {
    ring.add(i, i, 1).join(i, (i + 1) % kSize, 1);
    star.add(i, i, 1);
    if (i > 0) star.join(0, i, 1);
    for (int j = 0; j < kSize; ++j) full.add(i, j, i == j ? kSize : 1);
  }
  EXPECT_EQ(Cholesky<double>::analyse(star.csr()).cost().entries, 2 * kSize - 1);
  EXPECT_EQ(Cholesky<double>::analyse(ring.csr()).cost().entries, 3 * kSize - 3);
  const CholeskyCost cost = Cholesky<double>::analyse(full.csr()).cost();
  EXPECT_EQ(cost.entries, kSize * (kSize + 1) / 2);
  EXPECT_EQ(cost.operations, kSize * (kSize + 1) * (2 * kSize + 1) / 6);
  EXPECT_GT(cost.bytes, 8 * cost.entries);
}

TEST(Cholesky, LeastFillTakesTheBetterOrdering) {
  std::set<Ordering> winners;
  for (const Csr<double>& a : {poisson(3, 14), network<double>(300, 280, 1, 1).csr()}) {
    const auto cost = [&](Ordering ordering) {
      return Cholesky<double>::analyse(a, {.ordering = ordering}).cost();
    };
    EXPECT_EQ(cost(Ordering::least_fill).entries,
              std::min(cost(Ordering::amd).entries, cost(Ordering::metis).entries));
    winners.insert(cost(Ordering::least_fill).ordering);
  }
  EXPECT_THAT(winners, testing::ElementsAre(Ordering::amd, Ordering::metis));
}

template <Scalar T>
void expect_half_solves(const Csr<T>& a) {
  const Cholesky<T> factor(a);
  const std::vector<T> b = random_vector<T>(2 * a.rows(), 5);
  std::vector<T> half(b.size());
  std::vector<T> whole(b.size());
  factor.solve_lower(b, half, 2);
  factor.solve_upper(half, whole, 2);
  EXPECT_LT(largest_difference(whole, checked_solutions(factor, a, 2)), 1e-12);
  // The two are adjoints of each other only if b' inv(A) b is the squared norm of the half.
  detail::Wide<T> difference{};
  for (std::size_t i = 0; i < b.size(); ++i)
    difference += detail::conjugate(b[i]) * whole[i] - std::norm(half[i]);
  EXPECT_LT(std::abs(difference), 1e-12 * static_cast<double>(b.size()));
}

TEST(Cholesky, SolvesWithEachHalfAlone) {
  for (const int side : {6, 30}) {
    expect_half_solves(diffusion<double>(side, 1).csr());
    expect_half_solves(diffusion<std::complex<double>>(side, 1).csr());
  }
}

TEST(Cholesky, TakesNewValuesAndNewPatterns) {
  auto factor = Cholesky<double>::analyse(diffusion<double>(30, 1, 1).csr());
  EXPECT_THAT(refusal_of([&] { factor.log_determinant(); }), HasSubstr("there is no factor"));
  for (const Csr<double>& a :
       {diffusion<double>(30, 1, 2).csr(), diffusion<double>(30, 0.1, 3).csr(),
        network<double>(50, 40, 1, 1).csr()}) {
    factor.factor(a.view());
    EXPECT_TRUE(checked_solutions(factor, a) == checked_solutions(Cholesky<double>(a.view()), a));
  }
}

TEST(Cholesky, SolvesInPlaceAndFromSeveralThreads) {
  for (const int side : {6, 30}) {
    const Csr<double> a = diffusion<double>(side, 1).csr();
    const Cholesky<double> factor(a);
    const std::vector<double> expected = checked_solutions(factor, a, 30);
    std::vector<std::jthread> threads(3);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        std::vector<double> x = random_vector<double>(a.rows() * 30, 5);
        factor.solve(x, x, 30);
        EXPECT_TRUE(x == expected);
      });
    }
  }
}

TEST(Cholesky, TakesExtremeScalesLoneZerosAndNothingAtAll) {
  for (const int side : {6, 30}) {
    for (const double scale : {1e-290, 1e290}) {
      const Csr<double> a = scaled(diffusion<double>(side, 1).csr(), scale);
      checked_solutions(Cholesky<double>(a), a);
    }
    const Csr<double> a = diffusion<double>(side, 1).add(0, 20, 0).add(33, 2, 1e-18).csr();
    checked_solutions(Cholesky<double>(a), a);
  }
  const Cholesky<double> empty((Csr<double>()));
  empty.solve({}, {}, 3);
  EXPECT_EQ(empty.log_determinant(), 0);
}

std::int64_t failing_row(const Csr<double>& a, const CholeskyOptions& options = {}) {
  try {
    const Cholesky<double> factor(a, options);
  } catch (const NotPositiveDefinite& refusal) {
    EXPECT_THAT(refusal.what(), HasSubstr("row " + std::to_string(refusal.row()) + " "));
    return refusal.row();
  }
  return -1;
}

TEST(Cholesky, NamesTheFailingRowAsTheCallerNumbersIt) {
  for (const int side : {6, 40}) {
    EXPECT_EQ(failing_row(diffusion<double>(side, 1).add(17, 17, -100).csr()), 17);
    // Only the later of this pair can fail.
    const Csr<double> a = diffusion<double>(side, 1).add(7, 31, 99).add(31, 7, 99).csr();
    for (const Ordering ordering : {Ordering::amd, Ordering::metis}) {
      const std::int64_t row = failing_row(a, {.ordering = ordering, .threads = 1});
      EXPECT_THAT(row, testing::AnyOf(7, 31));
      for (const int threads : {3, 7}) {
        const PretendedProcessors processors(threads);
        EXPECT_EQ(failing_row(a, {.ordering = ordering}), row);
      }
    }
  }
  EXPECT_EQ(failing_row(Entries<double>(2).add(0, 0, 1).csr()), 1);
  Entries<double> singular(2);
  singular.join(0, 1, 0.1);
  EXPECT_GE(failing_row(singular.csr()), 0);
}

TEST(Cholesky, TellsASingularMatrixFromAnIllConditionedOne) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const int side = seed % 2 == 0 ? 12 : 40;
    EXPECT_GE(failing_row(diffusion<double>(side, 0, seed).csr()), 0) << seed;
    EXPECT_EQ(failing_row(diffusion<double>(side, 1e-12, seed).csr()), -1) << seed;
  }
}

TEST(Cholesky, TriesDissectionBeforeItRefusesAFactor) {
  const Csr<double> a = poisson(3, 16);
  const CholeskyCost usual = Cholesky<double>::analyse(a).cost();
  ASSERT_EQ(usual.ordering, Ordering::amd);
  EXPECT_EQ(Cholesky<double>(a, {.max_memory = usual.bytes - 1}).cost().ordering, Ordering::metis);
}

TEST(Cholesky, ARefusedMatrixLeavesTheFactorUnlessItIsIndefinite) {
  const Csr<double> a = diffusion<double>(5, 1).csr();
  Cholesky<double> factor(a, {.max_memory = 20'000});
  const auto refusal = [&](const Entries<double>& other) {
    return refusal_of([&] { factor.factor(other.csr()); });
  };
  EXPECT_THAT(refusal(diffusion<double>(5, 1).add(2, 3, NAN)), HasSubstr("NaN at row 2, column 3"));
  EXPECT_THAT(refusal(diffusion<double>(5, 1).add(9, 1, 0.5)),
              HasSubstr("not symmetric, as Cholesky needs: row 9, column 1 holds 0.5"));
  EXPECT_THAT(refusal(Entries<double>(2, 3)), HasSubstr("2 x 3"));
  EXPECT_THAT(refusal(diffusion<double>(30, 1)),
              testing::ContainsRegex("does not fit: it has [0-9]+ entries.* operations and .* MB"));
  checked_solutions(factor, a);

  EXPECT_THAT(refusal(diffusion<double>(5, -0.5)), HasSubstr("not positive definite: the pivot"));
  EXPECT_THAT(refusal_of([&] { checked_solutions(factor, a); }), HasSubstr("there is no factor"));
  factor.factor(a);
  checked_solutions(factor, a);
}

TEST(Cholesky, RefusesAComplexMatrixThatIsOnlySymmetric) {
  const auto a = diffusion<std::complex<double>>(3, 1).add(0, 8, {0, 1}).add(8, 0, {0, 1}).csr();
  EXPECT_THAT(refusal_of([&] { Cholesky<std::complex<double>>::analyse(a); }),
              HasSubstr("not Hermitian"));
}

TEST(Cholesky, RefusesBadVectorsBeforeWritingX) {
  const Cholesky<double> factor(Entries<double>(2).add(0, 0, 1e-200).add(1, 1, 1).csr());
  std::vector<double> x(4, 7);
  const auto refusal = [&](const std::vector<double>& b, std::int64_t vectors) {
    return refusal_of([&] { factor.solve(b, x, vectors); });
  };
  EXPECT_THAT(refusal({1, 2, 3}, 2), HasSubstr("b has 3 values, but must hold 2 vectors of 2"));
  EXPECT_THAT(refusal({1, 2}, 1), HasSubstr("x has 4 values"));
  EXPECT_THAT(refusal({1, 2, NAN, 4}, 2), HasSubstr("vector 1 of b holds NaN at row 0"));
  EXPECT_THAT(refusal_of([&] { factor.solve(std::span(x).first(2), std::span(x).subspan(1, 2)); }),
              HasSubstr("overlap"));
  EXPECT_THAT(x, testing::Each(7));
  EXPECT_THAT(refusal({1e200, 1, 1, 1}, 2), HasSubstr("beyond the range of double"));
}

class DefiniteFile : public testing::TestWithParam<const char*> {};

template <Scalar T>
void expect_small_backward_error(const std::filesystem::path& path) {
  const Csr<T> a = read_matrix<T>(path);
  checked_solutions(Cholesky<T>(a), a);
  const std::vector<T> b = product(a, std::vector<T>(a.rows(), 1));
  const auto [x, report] = solved(a, b, {.method = Method::cholesky});
  EXPECT_TRUE(report.converged) << report.message;
  EXPECT_LT(backward_error(a, b, x), 1e-14);
}

TEST_P(DefiniteFile, HasASmallBackwardError) {
  const auto path = std::filesystem::path(TREADLE_SHARED_DIR) / "matrices" / GetParam();
  if (!exists(path)) GTEST_SKIP() << path << " is absent";
  path.stem() == "mhd1280b.rb" ? expect_small_backward_error<std::complex<double>>(path)
                               : expect_small_backward_error<double>(path);
}

INSTANTIATE_TEST_SUITE_P(Shared, DefiniteFile,
                         testing::Values("s3rmt3m3.mtx.gz", "bcsstk16.mtx.gz", "bcsstk14.mtx.gz",
                                         "evsl_B.mtx.gz", "ex10hs.mtx.gz", "1138_bus.tar.gz",
                                         "mhd1280b.rb.gz"));

}  // namespace
}  // namespace treadle::test
