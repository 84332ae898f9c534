#include "precond/block_jacobi.hpp"

#include <fmt/core.h>

#include "dist/blocks.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
class BlockJacobi final : public Precond<T> {
 public:
  /// `local` is null on a rank without rows.
  BlockJacobi(const IndexMap& map, AnyPrecond<T> local, Buffer<T> empty_rows)
      : Precond<T>(map.owned()),
        comm_(map.comm()),
        local_(std::move(local)),
        empty_rows_(std::move(empty_rows)),
        on_root_(comm_.broadcast(local_ ? local_->describe() : "")) {}

  void apply(const T* r, T* z) const override {
    if (local_) comm_.attempt([&] { local_->apply(r, z); });
    for (std::int64_t i = 0; i < empty_rows_.size(); ++i) {
      if (empty_rows_[i] != T{}) z[i] = empty_rows_[i] * r[i];
    }
  }

  std::string describe() const override {
    return fmt::format(
        "It works on each rank's own block, and leaves out what couples the {} ranks.{}{}",
        comm_.size(), on_root_.empty() ? "" : " On the first: ", on_root_);
  }

 private:
  Communicator comm_;
  AnyPrecond<T> local_;
  Buffer<T> empty_rows_;
  std::string on_root_;
};

/// A factor for each row that has nothing left in the block, and would make the inverse singular.
/// Empty if there is none.
template <Scalar T>
Buffer<T> empty_row_factors(const Rows<T>& a, const Rows<T>& block) {
  Buffer<T> factors;
  for (std::int64_t i = 0; i < a.rows; ++i) {
    if (block.length(i) == a.length(i) || largest_in_row(block, i) > 0) continue;
    if (factors.empty()) factors = Buffer<T>(a.rows, T{});
    factors[i] = inverse_or_zero(largest_in_row(a, i));
  }
  return factors;
}

}  // namespace

template <Scalar T>
AnyPrecond<T> make_block_jacobi(const PrecondMatrix<T>& a, const Team& team,
                                const std::function<AnyPrecond<T>(const PrecondMatrix<T>&)>& make) {
  if (a.csr.is_whole()) return make(a);
  const PrecondMatrix<T> block{DistCsr<T>(diagonal_block(a.csr, team)), &a.op->diagonal_block(),
                               a.hermitian};
  return std::make_unique<BlockJacobi<T>>(a.csr.row_map,
                                          block.csr.local.rows > 0 ? make(block) : nullptr,
                                          empty_row_factors(a.csr.local, block.csr.local));
}

TREADLE_INSTANTIATE_FUNCTION(make_block_jacobi);

}  // namespace treadle::detail
