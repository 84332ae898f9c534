#include <gmock/gmock.h>

#include <Eigen/Dense>
#include <Eigen/SparseCholesky>
#include <Eigen/SparseLU>

#include <treadle/eigen.hpp>

namespace treadle {
namespace {

template <Scalar T>
Eigen::MatrixX<T> dense_of(const Csr<T>& csr) {
  const Eigen::MatrixX<T> identity = Eigen::MatrixX<T>::Identity(csr.cols(), csr.cols());
  Eigen::MatrixX<T> all(csr.rows(), csr.cols());
  Matrix<T>(csr).multiply(as_span(identity), as_span(all), {.vectors = csr.cols()});
  return all;
}

TEST(Eigen, TakesMatricesOfEitherOrderAndExpressions) {
  const Eigen::MatrixXd full{{4, 0, 1}, {0, 0, 3}};
  Eigen::SparseMatrix<double> a = full.sparseView();
  const Eigen::SparseMatrix<double, Eigen::RowMajor, std::int64_t> by_rows = a;
  EXPECT_TRUE(dense_of(from_eigen(a)) == full);
  EXPECT_TRUE(dense_of(from_eigen(by_rows)) == full);
  EXPECT_TRUE(dense_of(from_eigen(a.transpose())) == full.transpose());
  EXPECT_TRUE(dense_of(from_eigen(a.rightCols(2))) == full.rightCols(2));

  a.reserve(Eigen::VectorXi::Constant(3, 2));
  ASSERT_FALSE(a.isCompressed());
  EXPECT_TRUE(dense_of(from_eigen(a)) == full);
  EXPECT_EQ(from_eigen(Eigen::SparseMatrix<double>()).rows(), 0);
}

TEST(Eigen, LendsOnlyMemoryWithoutGaps) {
  Eigen::MatrixXd a(3, 4);
  EXPECT_EQ(as_span(a.col(1)).data(), &a(0, 1));
  EXPECT_EQ(as_span(a.rightCols(2)).size(), 6);
  EXPECT_EQ(as_span(a.col(1).transpose()).size(), 3);
  EXPECT_THROW(as_span(a.row(1)), Error);
  EXPECT_THROW(as_span(a.topRows(2)), Error);
  EXPECT_THROW(as_span(a.transpose()), Error);
}

/// Written for Eigen's own solvers. `a` is what they read of `full`.
template <class EigenSolver, class Dense>
void expect_eigens_interface(const typename EigenSolver::MatrixType& a, const Dense& full) {
  using Sparse = typename EigenSolver::MatrixType;
  const Dense b = Dense::Random(full.rows(), 20);
  EigenSolver solver;
  solver.analyzePattern(Sparse(0 * a));
  solver.factorize(a);
  ASSERT_EQ(solver.info(), Eigen::Success);
  Dense x = solver.solve(b);
  EXPECT_TRUE((full * x).isApprox(b));
  x.col(2) = solver.solve(b.col(0) + b.col(1));
  EXPECT_TRUE((full * x.col(2)).isApprox(b.col(0) + b.col(1)));
  const Eigen::SparseMatrix<typename Dense::Scalar> sparse_b = b.sparseView();
  const Eigen::SparseMatrix<typename Dense::Scalar> sparse_x = solver.solve(sparse_b);
  EXPECT_TRUE((full * sparse_x).isApprox(b));
  EXPECT_LT(std::abs(solver.determinant() - full.determinant()), 1e-9);

  solver.factorize(Sparse(2 * a));
  x = b;
  x = solver.solve(x);
  EXPECT_TRUE((2 * full * x).isApprox(b));
}

TEST(Eigen, SolversTakeThePlaceOfEigensOwn) {
  using Sparse = Eigen::SparseMatrix<double>;
  const Eigen::MatrixXd full{{4, 1, 0, 0}, {1, -3, 2, 0}, {0, 2, 5, 1}, {0, 0, 1, 6}};
  const Eigen::MatrixXd half = full.triangularView<Eigen::Lower>();
  const Sparse lower = half.sparseView();
  expect_eigens_interface<Eigen::SimplicialLDLT<Sparse>>(lower, full);
  expect_eigens_interface<EigenLDLT<Sparse>>(lower, full);
  expect_eigens_interface<EigenLDLT<Sparse, Eigen::Upper>>(full.sparseView(), full);
  expect_eigens_interface<Eigen::SparseLU<Sparse>>(lower, half);
  expect_eigens_interface<EigenLU<Sparse, Eigen::COLAMDOrdering<int>>>(lower, half);
}

TEST(Eigen, SolvesWithTheTransposeAndTheAdjoint) {
  using C = std::complex<double>;
  const Eigen::MatrixXcd full = Eigen::MatrixXcd::Random(5, 5);
  const Eigen::VectorXcd b = Eigen::VectorXcd::Random(5);
  const EigenLU<Eigen::SparseMatrix<C, Eigen::RowMajor>> lu(full.sparseView());
  EXPECT_TRUE((full.transpose() * lu.transpose().solve(b)).isApprox(b));
  EXPECT_TRUE((full.adjoint() * lu.adjoint().solve(b)).isApprox(b));
  Eigen::MatrixXcd by_rows(2, 5);
  by_rows.row(1).transpose() = lu.solve(b);
  EXPECT_TRUE((full * by_rows.row(1).transpose()).isApprox(b));
  EXPECT_NEAR(lu.logAbsDeterminant(), std::log(std::abs(full.determinant())), 1e-12);
}

TEST(Eigen, TellsAFailureByInfoAndNaN) {
  EigenLU<Eigen::SparseMatrix<double>> lu;
  const auto solves = [&](const Eigen::VectorXd& b) {
    return Eigen::VectorXd(lu.solve(b)).allFinite();
  };
  lu.compute(Eigen::MatrixXd::Ones(2, 2).sparseView());
  EXPECT_EQ(lu.info(), Eigen::NumericalIssue);
  EXPECT_FALSE(solves(Eigen::Vector2d(1, 1)));
  EXPECT_THAT(lu.lastErrorMessage(), testing::HasSubstr("singular"));
  EXPECT_EQ(lu.determinant(), 0);

  lu.factorize(Eigen::MatrixXd::Ones(2, 3).sparseView());
  EXPECT_FALSE(solves(Eigen::Vector2d(1, 1)));
  EXPECT_EQ(lu.info(), Eigen::InvalidInput);
  EXPECT_THAT(lu.lastErrorMessage(), testing::HasSubstr("square"));

  lu.factorize(Eigen::MatrixXd::Identity(2, 2).sparseView());
  EXPECT_FALSE(solves(Eigen::Vector2d(1, NAN)));
  EXPECT_EQ(lu.info(), Eigen::InvalidInput);
  EXPECT_TRUE(solves(Eigen::Vector2d(1, 1)));
  EXPECT_EQ(lu.info(), Eigen::Success);
}

}  // namespace
}  // namespace treadle
