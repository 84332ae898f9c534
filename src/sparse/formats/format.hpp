// The interface of a storage format for sparse matrix-vector products (SpMV).
#pragma once

#include <cstdint>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// y = alpha A x + beta y, for one vector.
template <Scalar T>
struct Operands {
  const T* x;
  T* y;
  std::int64_t rows;
  std::int64_t cols;
  T alpha = 1;
  T beta = 0;
  bool dot = false;  ///< also return conj(x) . y; asked only with one vector, alpha 1 and beta 0

  /// The operands of column `index` of a column-major x and y.
  Operands vector(std::int64_t index) const {
    return {x + index * cols, y + index * rows, rows, cols, alpha, beta, dot};
  }

  /// y[row] = alpha sum + beta y[row]. Returns the row's term of the dot product.
  Wide<T> finish(std::int64_t row, T sum) const {
    y[row] = beta == T{} ? scaled(sum) : scaled(sum) + beta * y[row];
    return dot ? Wide<T>(conjugate(x[row]) * sum) : Wide<T>{};
  }

  // A complex 1 times an infinity would be NaN.
  T scaled(T sum) const { return kIsComplex<T> && alpha == T{1} ? sum : alpha * sum; }
};

template <Scalar T>
class Format {
 public:
  Format() = default;
  Format(const Format&) = delete;
  Format& operator=(const Format&) = delete;
  virtual ~Format() = default;

  /// SpMV for each of `vectors` vectors, with the same bits on any team. Returns the dot product,
  /// if the operands ask for it.
  virtual Wide<T> multiply(const Operands<T>& operands, std::int64_t vectors,
                           const Team& team) const = 0;

  /// Takes the values of a matrix with the same size and number of entries. Returns false, and is
  /// then of no further use, if the pattern differs or the values do not suit the format.
  virtual bool update_values(const Rows<T>& a, const Team& team) = 0;

  /// Exactly the entries that were stored.
  virtual Csr<T> to_csr(const Team& team) const = 0;

  virtual std::int64_t bytes() const = 0;
};

/// Runs `multiply_part(part, operands of one vector)` for parts that own their rows of y, and sums
/// the results if a dot product is wanted. All vectors pass over a part while it is in cache.
template <Scalar T, class MultiplyPart>
Wide<T> sum_over_parts(std::int64_t parts, const Operands<T>& operands, std::int64_t vectors,
                       const Team& team, const MultiplyPart& multiply_part) {
  if (operands.dot) {
    return team.sum(parts, [=](std::int64_t part) { return multiply_part(part, operands); });
  }
  team.for_each(parts, [=](std::int64_t part) {
    for (std::int64_t v = 0; v < vectors; ++v) multiply_part(part, operands.vector(v));
  });
  return {};
}

}  // namespace treadle::detail
