#include <Eigen/SparseCore>

#include "peers/peers.hpp"

namespace bench {

// Eigen threads the product only for row-major storage.
std::vector<Contender> eigen_products(const Problem& problem, Operands<>& operands, int threads) {
  const auto& csr = problem.csr;
  const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> a(
      csr.rows(), csr.cols(), csr.nonzeros(), problem.offsets.data(), csr.columns().data(),
      csr.values().data());
  std::vector<Contender> contenders;
  for (const int choice : problem.thread_choices(threads)) {
    contenders.push_back(operands.contender("Eigen", [a, choice](auto x, auto y) {
      Eigen::setNbThreads(choice);
      Eigen::VectorXd::MapAligned(y.data(), a.rows()).noalias() =
          a * Eigen::VectorXd::MapAligned(x.data(), a.cols());
    }));
  }
  return contenders;
}

}  // namespace bench
