// The way between a level and the next: a prolongator P, and its adjoint R.
#pragma once

#include <memory>

#include "precond/amg/aggregates.hpp"

namespace treadle::detail {

template <Scalar L>
class Transfer {
 public:
  Transfer() = default;
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  virtual ~Transfer() = default;

  /// coarse = R (r - y), which may overwrite y.
  virtual void restrict_rest(const L* r, L* y, L* coarse) const = 0;
  /// x += factor P coarse
  virtual void correct(const L* coarse, Real<L> factor, L* x) const = 0;
  /// R A P
  virtual Csr<Wide<L>> project(const Rows<Wide<L>>& a) const = 0;
};

template <Scalar L>
std::unique_ptr<Transfer<L>> transfer_by(Csr<L> prolongator, const Team& team);

/// P copies each unknown of an aggregate to its nodes. That doubles the iterations at most, and
/// needs neither a matrix nor a product of matrices.
template <Scalar L>
std::unique_ptr<Transfer<L>> plain_transfer(const Aggregates& aggregates, int block,
                                            const Team& team);

}  // namespace treadle::detail
