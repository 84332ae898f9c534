// A matrix that is block triangular once it is permuted. Only the diagonal blocks are factored.
#pragma once

#include <vector>

#include "core/function_ref.hpp"
#include "direct/simplicial/lu.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/ordering/strong_components.hpp"

namespace treadle::detail {

/// The rows of the small blocks are numbered first, and are factored together as they stand.
template <Scalar W>
class BlockTriangular final : public Factors<W> {
 public:
  /// `analyse` gives the factors for a large block.
  BlockTriangular(const Rows<W>& a, std::span<const int> diagonal_rows,
                  const StrongComponents& blocks, const Team& team,
                  FunctionRef<AnyFactors<W>(const Rows<W>&)> analyse);

  FactorCost foreseen(Precision precision, const Team& team) const override;
  void compute(const ScaledRows<W>& a, const NumericOptions& options) override;
  void solve(const Block<W>& x, Trans trans, Sweeps sweeps, const Team& team) const override;

 private:
  struct Range {
    int begin;
    int end;
    int piece;
  };

  /// A large block, or all the small ones.
  struct Piece {
    Rows<W> rows() const;

    int begin;
    CsrArrays<W> entries;
    AnyFactors<W> factors = nullptr;
    double cycles = 0;
  };

  void number_rows(std::span<const int> diagonal_rows, const StrongComponents& blocks);
  void split_pattern(const Pattern& a, const StrongComponents& blocks);
  void take_values(Piece& piece, const ScaledRows<W>& a, const Team& team);
  void subtract_outside(const Range& block, const Block<W>& y, Trans trans) const;
  void solve_block(const Range& block, const Block<W>& y, Trans trans, const Team& team) const;

  Buffer<int> rows_;           // of A, in the new order
  Buffer<int> columns_;        // likewise
  std::vector<Range> blocks_;  // each after those that it depends on
  std::vector<Piece> pieces_;
  CsrArrays<W> outside_;         // the entries outside the diagonal blocks
  std::vector<bool> is_inside_;  // by entry of A
  Buffer<double> ones_;
  Pool<W> work_space_;
};

}  // namespace treadle::detail
