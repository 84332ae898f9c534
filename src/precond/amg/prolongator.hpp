#pragma once

#include <memory>

#include "dist/dist_csr.hpp"
#include "dist/migration.hpp"
#include "dist/operator.hpp"
#include "precond/amg/aggregates.hpp"

namespace treadle::detail {

/// The grid transfer P from the next coarser level, on the host. The restriction R is its adjoint.
/// Its calls, and the functions that make one, are collective.
template <Scalar L>
class Prolongator : public Operator<L> {
 public:
  /// R A P
  virtual DistCsr<Wide<L>> galerkin_product(const DistCsr<Wide<L>>& a) const = 0;

  virtual DistCsr<L> entries() const = 0;

  /// The entries of R A P over those of A, from a sample; or 1 if they can be no more.
  virtual double growth(const DistCsr<Wide<L>>& /*a*/) const { return 1; }

  /// The row sums of |R| M |P|, for a diagonal M.
  virtual Buffer<double> lumped(std::span<const double> masses) const = 0;

  /// The factor by which the coarse correction is best stretched.
  virtual Real<L> overcorrection() const { return 1; }

 protected:
  using Operator<L>::Operator;
};

template <Scalar L>
using AnyProlongator = std::unique_ptr<Prolongator<L>>;

/// The columns of P come in full blocks of this width.
template <Scalar L>
AnyProlongator<L> matrix_prolongator(DistCsr<L> p, int width, const Team& team);

/// Unsmoothed aggregation: P copies each unknown of an aggregate to its nodes. That doubles the
/// iterations at most, and needs neither a matrix nor a product of matrices.
template <Scalar L>
AnyProlongator<L> piecewise_constant_prolongator(const Aggregates& aggregates, int block,
                                                 const IndexMap& coarse, const Team& team);

/// `p`, for a coarse level that has since moved.
template <Scalar L>
AnyProlongator<L> after_migration(AnyProlongator<L> p, const Migration& migration,
                                  const Team& team);

}  // namespace treadle::detail
