// The interface of a storage format for sparse matrix-vector products (SpMV).
#pragma once

#include <cstdint>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"
#include "sparse/formats/operands.hpp"

namespace treadle::detail {

template <Scalar T>
class Format {
 public:
  Format() = default;
  Format(const Format&) = delete;
  Format& operator=(const Format&) = delete;
  virtual ~Format() = default;

  /// SpMV, with the same bits on any team. Returns the dot product, if the operands ask for it.
  virtual Wide<T> multiply(const Operands<T>& operands, const Team& team) const = 0;

  /// The same for several vectors, which share each pass over the matrix.
  virtual void multiply_block(const VectorBlock<T>& block, const Team& team) const = 0;

  /// Takes the values of a matrix with the same size and number of entries. Returns false, and is
  /// then of no further use, if the pattern differs or the values do not suit the format.
  virtual bool update_values(const Rows<T>& a, const Team& team) = 0;

  /// Exactly the entries that were stored.
  virtual Csr<T> to_csr(const Team& team) const = 0;

  virtual std::int64_t bytes() const = 0;
};

/// Runs `multiply_part(part)` for parts that own their rows of y, and sums the results if a dot
/// product is wanted.
template <Scalar T, class MultiplyPart>
Wide<T> sum_over_parts(std::int64_t parts, const Operands<T>& operands, const Team& team,
                       const MultiplyPart& multiply_part) {
  if (operands.dot) return team.sum(parts, multiply_part);
  team.for_each(parts, multiply_part);
  return {};
}

}  // namespace treadle::detail
