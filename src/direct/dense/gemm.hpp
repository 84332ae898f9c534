// gemm, syrk and herk with alpha = -1 and beta = 1: nearly all the flops of Cholesky.
#pragma once

#include <treadle/core/scalar.hpp>

#include "direct/dense/block.hpp"

namespace treadle::detail {

/// `lower` makes it syrk or herk: entries above the diagonal may or may not be computed.
enum class Uplo : std::uint8_t { full, lower };

/// A B', or A B with Trans::none.
template <Scalar T>
struct GemmOperands {
  Block<const T> a;
  Block<const T> b;
  Uplo uplo = Uplo::full;
  Trans trans = Trans::adjoint;

  int rows() const { return a.rows; }
  int cols() const { return trans == Trans::adjoint ? b.rows : b.cols; }
  int depth() const { return a.cols; }
};

/// Entry (i, j) of the product goes to C(rows[i], cols[j]). Both are sorted; null is the identity.
struct ScatterIndices {
  const int* rows = nullptr;
  const int* cols = nullptr;
};

/// C -= A B', by Treadle's own kernel, which has no call overhead and fuses the scatter.
template <Scalar T>
void gemm(const GemmOperands<T>& product, const Block<T>& c, const ScatterIndices& scatter = {});

}  // namespace treadle::detail
