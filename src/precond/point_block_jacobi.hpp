// Inverts small blocks on the diagonal, like PETSc's PCPBJACOBI: the unknowns of a mesh point, or
// else a few rows at a time.
#pragma once

#include <fmt/core.h>

#include <vector>

#include "direct/dense/inverse.hpp"
#include "precond/jacobi.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/node_layout.hpp"
#include "sparse/matrix_access.hpp"

namespace treadle::detail {

/// A block that is singular gets plain Jacobi.
template <Scalar T>
std::vector<Wide<T>> inverse_block(const Rows<T>& a, const T* jacobi, std::int64_t first,
                                   int size) {
  std::vector<Wide<T>> block(size * size);
  for (int k = 0; k < size * size; ++k) block[k] = value_at(a, first + k / size, first + k % size);
  if (invert_dense<Wide<T>>(block, size, size * kEpsilon<T>) < size) {
    std::ranges::fill(block, 0);
    for (int i = 0; i < size; ++i) block[i * size + i] = jacobi[first + i];
  }
  return block;
}

template <Scalar T>
Csr<T> inverse_blocks(const Rows<T>& a, int usual_size, const Team& team) {
  const Buffer<T> jacobi = inverse_diagonal(a, team);
  return build_rows<T>({a.rows, a.rows, usual_size * a.rows}, team, [&] {
    return [&, block = std::vector<Wide<T>>()](std::int64_t i, RowWriter<T>& out) mutable {
      const std::int64_t first = i - i % usual_size;
      const auto size = static_cast<int>(std::min<std::int64_t>(usual_size, a.rows - first));
      if (i == first || block.empty()) block = inverse_block(a, jacobi.data(), first, size);
      for (int j = 0; j < size; ++j) {
        out.add(first + j, static_cast<T>(block[(i - first) * size + j]));
      }
    };
  });
}

template <Scalar T>
class PointBlockJacobi final : public Precond<T> {
 public:
  PointBlockJacobi(const Rows<T>& a, int size, const Team& team)
      : Precond<T>(a.rows),
        size_(size),
        blocks_(inverse_blocks(a, size, team), {.threads = team.size()}) {}

  void apply(const T* r, T* z) const override { product(blocks_, r, z); }
  std::string describe() const override { return fmt::format("Blocks of {0} x {0}.", size_); }

 private:
  int size_;
  Matrix<T> blocks_;
};

template <Scalar T>
AnyPrecond<T> make_point_block_jacobi(const Host& host, const PrecondMatrix<T>& a,
                                      const PrecondOptions<T>& /*options*/) {
  const int natural = block_size_of(a.csr.local);
  return std::make_unique<PointBlockJacobi<T>>(
      a.csr.local, natural > 1 ? natural : tuning::kRowsPerPlainBlock, host.team);
}

}  // namespace treadle::detail
