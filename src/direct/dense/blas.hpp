// The system's BLAS, and the process-wide state that comes with it.
#pragma once

#include "direct/dense/product.hpp"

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

/// Whether tasks may call the BLAS side by side. That is known only of OpenBLAS built for POSIX
/// threads: its serial build mixes up its callers' buffers, and other libraries are slow or start
/// threads of their own. Under `ulimit -v` it would wait for ever for a buffer.
bool blas_serves_tasks();

/// C -= A B', by gemm, or C -= A A' below the diagonal of a square C, by syrk or herk.
template <Scalar T>
void subtract_by_blas(const BlockProduct<T>& product, const Block<T>& c);

}  // namespace treadle::detail
