// The multifrontal method of Duff and Reid, for Cholesky, L D L' and L U alike. A column that finds
// no pivot among the fully summed rows of its front is delayed to the parent.
#pragma once

#include <memory>
#include <variant>

#include "core/pool.hpp"
#include "direct/dense/trapezoid.hpp"
#include "direct/factors.hpp"
#include "direct/multifrontal/arena.hpp"
#include "direct/symbolic/assembly_tree.hpp"

namespace treadle::detail {

/// What a front leaves. Rows and columns are named by their places in the analysis.
template <Scalar F>
struct FactoredFront {
  int summed;                          ///< the pivots, and then those that were delayed
  std::array<const int*, 2> names;     ///< of those rows, and of those columns
  std::array<Trapezoid<F>, 2> halves;  ///< L and the transpose of U, or L twice

  int pivots() const { return halves[0].cols; }
  int height() const { return halves[0].rows; }
};

/// Stored and computed as F, while solves work in double precision.
template <Scalar F>
struct FrontalFactors {
  using W = Wide<F>;

  FrontalFactors(AssemblyTree& analysed, Symmetry kind)
      : tree(&analysed),
        symmetry(kind),
        fronts(tree->supernodes.size()),
        inverse_diagonal(tree->columns()),
        inverse_subdiagonal(
            kind == Symmetry::definite || kind == Symmetry::none ? 0 : tree->columns()) {}

  /// Multiplies each row of x by inv(D) for the pivots of a front.
  void divide(const FactoredFront<F>& front, const Block<W>& x) const;

  const AssemblyTree* tree;
  Symmetry symmetry;
  Buffer<FactoredFront<F>> fronts;
  int max_height = 0;
  // inv(D), by the name of each pivot's row. A subdiagonal is there only for an indefinite L D L'.
  Buffer<W> inverse_diagonal;
  Buffer<W> inverse_subdiagonal;
  Arena<F> values;
  Arena<int> names;

  Pool<W> work_space;  ///< for solves
  Pool<W> front_space;
  Pool<int> index_space;
};

template <Scalar W>
class Multifrontal final : public Factors<W> {
 public:
  Multifrontal(std::shared_ptr<AssemblyTree> tree, Symmetry symmetry)
      : tree_(std::move(tree)), symmetry_(symmetry) {}

  FactorCost foreseen(Precision precision, const Team& team) const override;
  void compute(const ScaledRows<W>& a, const NumericOptions& options) override;
  void solve(const Block<W>& x, Trans trans, Sweeps sweeps, const Team& team) const override;
  bool invert_diagonal(W* diagonal, const Team& team) const override;
  AnyFactors<W> sibling() const override {
    return std::make_unique<Multifrontal>(tree_, symmetry_);
  }

 private:
  template <Scalar F>
  void compute_as(const ScaledRows<W>& a, const NumericOptions& options);

  std::shared_ptr<AssemblyTree> tree_;
  Symmetry symmetry_;
  std::variant<std::monostate, FrontalFactors<W>, FrontalFactors<Single<W>>> factors_;
};

/// The contract is that of `Factors::solve`.
template <Scalar F>
void substitute(const FrontalFactors<F>& factors, const Block<Wide<F>>& x, Trans trans,
                Sweeps sweeps, const Team& team);

/// The diagonal of the inverse, by selected inversion.
template <Scalar W>
void invert_selected(const FrontalFactors<W>& factors, W* diagonal, const Team& team);

}  // namespace treadle::detail
