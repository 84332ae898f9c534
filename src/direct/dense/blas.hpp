// The system's BLAS, and the process-wide state that comes with it.
#pragma once

#include "direct/dense/gemm.hpp"

namespace treadle::detail {

/// Holds OpenBLAS to one thread while any such object lives, which gives the same bits on a
/// machine of any size. The last one restores its thread count.
class SerialBlas {
 public:
  SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;
  ~SerialBlas();
};

/// Whether tasks may call the BLAS concurrently. That is known only of OpenBLAS built for POSIX
/// threads: its serial build shares buffers between callers, and other libraries are slow or start
/// threads of their own. Under `ulimit -v` OpenBLAS retries a failed allocation for ever.
bool blas_is_reentrant();

/// C -= A B', by gemm, or C -= A A' below the diagonal of a square C, by syrk or herk.
template <Scalar T>
void blas_gemm(const GemmOperands<T>& product, const Block<T>& c);

}  // namespace treadle::detail
