// A string under an even load sags in a parabola. The program is Eigen's, but for one typedef.
#include <iostream>

#include <treadle/eigen.hpp>

using Ldlt = treadle::EigenLDLT<Eigen::SparseMatrix<double>>;  // was Eigen::SimplicialLDLT

int main() {  // NOLINT(bugprone-exception-escape): an error should end the example
  constexpr int kPoints = 999;
  Eigen::SparseMatrix<double> a(kPoints, kPoints);
  for (int i = 0; i < kPoints; ++i) {
    a.insert(i, i) = 2;
    if (i + 1 < kPoints) a.insert(i + 1, i) = -1;
  }
  const Eigen::VectorXd load = Eigen::VectorXd::Ones(kPoints);

  const Ldlt solver(a);
  const Eigen::VectorXd sag = solver.solve(load);
  std::cout << "the middle sags by " << sag[kPoints / 2] << '\n';

  const Eigen::ArrayXd place = Eigen::ArrayXd::LinSpaced(kPoints, 1, kPoints);
  const bool is_right = sag.array().isApprox(place * (kPoints + 1 - place) / 2, 1e-9);
  return solver.info() == Eigen::Success && is_right ? 0 : 1;
}
