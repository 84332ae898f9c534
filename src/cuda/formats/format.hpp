// What a storage format on a device offers, and the choice between them.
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
  double* dot_parts = nullptr;  ///< if given, each block leaves its part of x . A x there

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

  /// How many parts of a dot product it leaves, or 0 if it cannot.
  virtual std::int64_t dot_blocks() const { return 0; }

  virtual std::int64_t bytes() const = 0;
  virtual std::string name() const = 0;
  /// What in the entries suits the format, as a sentence.
  virtual std::string finding() const = 0;
};

template <DeviceScalar T>
using AnyFormat = std::unique_ptr<Format<T>>;

/// See slice_layout.hpp.
template <DeviceScalar T>
AnyFormat<T> make_slices(const Rows<T>& a, const Team& team);

/// See merge_path.hpp.
template <DeviceScalar T>
AnyFormat<T> make_merge_tiles(const Rows<T>& a, const Team& team);

/// Slices if the rows are regular enough, and else tiles of the merge path.
template <DeviceScalar T>
AnyFormat<T> make_format(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail::gpu
