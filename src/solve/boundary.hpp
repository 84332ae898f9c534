// Rows with only a diagonal value, as finite-element codes leave their boundary conditions. Each
// gives its unknown at once, and what remains is often symmetric where the whole is not.
#pragma once

#include <vector>

#include "core/scalar.hpp"
#include "layout/portion.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

template <Scalar T>
bool is_boundary_row(const Rows<T>& a, std::int64_t row) {
  for (auto k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
    if (a.columns[k] != row && a.values[k] != T{}) return false;
  }
  return value_at(a, row, row) != T{};
}

template <Scalar T>
class Boundary {
 public:
  struct Row {
    std::int64_t index;
    T diagonal;
  };

  Boundary() = default;
  explicit Boundary(const Rows<T>& a);

  const std::vector<Row>& rows() const { return rows_; }
  std::int64_t size() const { return std::ssize(rows_); }

  /// Collective. Whether each of `cols` columns is on the boundary of any rank.
  Buffer<bool> mask(std::int64_t cols, const Portion& portion) const;

  /// A with zeros in the boundary's columns, and `diagonal` in its rows. It keeps its size, and as
  /// much of its pattern as is symmetric, so that blocks stay blocks.
  static Csr<T> condense(const Rows<T>& a, const Buffer<bool>& fixed, T diagonal, const Team& team);

  /// Gives x its values on the boundary.
  void settle(const T* b, T* x) const {
    for (const auto& [i, diagonal] : rows_) x[i] = b[i] / diagonal;
  }

  /// Drops the rounding errors that are then left in the residual.
  void clear(T* r) const {
    for (const Row& row : rows_) r[row.index] = T{};
  }

 private:
  std::vector<Row> rows_;
};

}  // namespace treadle::detail
