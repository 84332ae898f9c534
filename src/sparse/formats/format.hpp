// What Matrix asks of a storage format.
#pragma once

#include <cstdint>
#include <string>

#include "core/scalar.hpp"
#include "sparse/rows.hpp"

namespace treadle::detail {

/// y = alpha A x + beta y, for one vector.
template <Scalar T>
struct Operands {
  const T* x;
  T* y;
  T alpha = 1;
  T beta = 0;
  bool dot = false;  ///< also return conj(x) . y; asked only with alpha = 1 and beta = 0

  /// The same for the vector that lies `index` places on.
  Operands vector(std::int64_t index, std::int64_t rows, std::int64_t cols) const {
    return {x + index * cols, y + index * rows, alpha, beta, dot};
  }

  /// Stores the row whose entries came to `sum`, and returns its term of the dot product.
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

  /// Multiplies `vectors` vectors, with the same bits on any team. Returns the dot product, if the
  /// operands ask for it.
  virtual Wide<T> multiply(const Operands<T>& operands, std::int64_t vectors,
                           const Team& team) const = 0;

  /// Takes the values of a matrix with the same size and number of entries. Returns false, and is
  /// then of no further use, if the pattern differs or the values do not suit the format.
  virtual bool refill(const Rows<T>& a, const Team& team) = 0;

  /// Exactly the entries that were stored.
  virtual Csr<T> to_csr(const Team& team) const = 0;

  virtual std::string name() const = 0;
  virtual std::int64_t bytes() const = 0;
};

}  // namespace treadle::detail
