// The peers that share this process, its OpenMP runtime and the problem's own arrays. Each function
// returns one contender for each way of using its peer, and none where the peer is not installed.
#pragma once

#include <complex>
#include <vector>

#include "harness/operands.hpp"
#include "harness/problem.hpp"
#include "harness/timing.hpp"

namespace bench {

using Complex = std::complex<double>;

/// "CSR": the loop that anyone would write, with rows split among threads by entry count.
std::vector<Contender> plain_products(const Problem& problem, Operands<>& operands, int threads);

std::vector<Contender> eigen_products(const Problem& problem, Operands<>& operands, int threads);

std::vector<Contender> mkl_products(const Problem& problem, Operands<>& operands, int threads);
std::vector<Contender> mkl_products(const treadle::Csr<Complex>& a, Operands<Complex>& operands,
                                    int threads);

/// "memory": a threaded read and a STREAM triad. Their turns return seconds a byte.
std::vector<Contender> memory_streams(int threads);

}  // namespace bench
