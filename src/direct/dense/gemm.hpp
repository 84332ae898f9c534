// The dense product that does nearly all the flops of a factorisation.
#pragma once

#include "core/scalar.hpp"
#include "direct/dense/block.hpp"
#include "direct/tuning.hpp"

namespace treadle::detail {

/// With `lower`, entries above the diagonal may or may not be computed.
enum class Uplo : std::uint8_t { full, lower };

/// With `zero`, the old C is not read.
enum class Beta : std::uint8_t { one, zero };

/// A times the transpose of B, or A B with Trans::none.
template <Scalar T>
struct GemmOperands {
  Block<const T> a;
  Block<const T> b;
  Uplo uplo = Uplo::full;
  Trans trans = Trans::transpose;

  int rows() const { return a.rows; }
  int cols() const { return trans == Trans::transpose ? b.rows : b.cols; }
  int depth() const { return a.cols; }
};

/// C = beta C - product. It writes whole vectors, so the few elements after each column of C are
/// stored again as they were, or with Beta::zero cleared. No other thread may use them meanwhile.
template <Scalar T>
void gemm(const GemmOperands<T>& product, const Block<T>& c, Beta beta = Beta::one);

/// Roughly what an entry of C takes.
template <Scalar T>
constexpr double gemm_cycles(int depth) {
  return 1 +
         depth * (kIsComplex<T> ? 8 : 2) * (kIsSingle<T> ? 0.5 : 1) / tuning::kGemmFlopsPerCycle;
}

}  // namespace treadle::detail
