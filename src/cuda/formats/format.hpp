// The interface of a storage format for SpMV on a GPU, and the choice of one.
#pragma once

#include <memory>
#include <string>

#include <treadle/cuda/detail/runtime.hpp>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail::gpu {

/// y = alpha A x + beta y
template <DeviceScalar T>
struct Operands {
  const T* x;
  T* y;
  T alpha = 1;
  T beta = 0;
  double* dot_parts = nullptr;  ///< if given, gets each block's partial sum of x . A x

  constexpr void finish(std::int64_t row, T sum) const {
    y[row] = beta == 0 ? alpha * sum : alpha * sum + beta * y[row];
  }
};

template <DeviceScalar T>
class Format {
 public:
  Format() = default;
  Format(const Format&) = delete;
  Format& operator=(const Format&) = delete;
  virtual ~Format() = default;

  /// Queues the product, which has the same bits on every run.
  virtual void multiply(const Operands<T>& operands, Stream stream) const = 0;

  /// How many partial sums it writes to `dot_parts`, or 0 if it cannot fuse the dot product.
  virtual std::int64_t dot_blocks() const { return 0; }

  virtual std::int64_t bytes() const = 0;
  virtual std::string name() const = 0;
  /// Why the format suits the matrix: a sentence for `explain`.
  virtual std::string finding() const = 0;
};

template <DeviceScalar T>
using AnyFormat = std::unique_ptr<Format<T>>;

/// Users see it as `warp-slices`. See sell_layout.hpp.
template <DeviceScalar T>
AnyFormat<T> make_sell(const Rows<T>& a, const Team& team);

/// Users see it as `merge-path`. See merge_path.hpp.
template <DeviceScalar T>
AnyFormat<T> make_merge_csr(const Rows<T>& a, const Team& team);

/// SELL if the row lengths are regular enough, and else CSR by merge path.
template <DeviceScalar T>
AnyFormat<T> make_format(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail::gpu
