// The build defines the name of each peer that it did not find.
#include "peers/peers.hpp"

namespace bench {

#ifdef BENCH_WITHOUT_EIGEN
std::vector<Contender> eigen_products(const Problem&, Operands<>&, int) {
  return {};
}
#endif

#ifdef BENCH_WITHOUT_MKL
std::vector<Contender> mkl_products(const Problem&, Operands<>&, int) {
  return {};
}

std::vector<Contender> mkl_products(const treadle::Csr<Complex>&, Operands<Complex>&, int) {
  return {};
}
#endif

}  // namespace bench
