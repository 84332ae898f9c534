// What MUMPS's factors show of the rank. It follows direct/probe.hpp, but MUMPS only counts the
// pivots under a threshold, so a gap between them takes further factorisations to find.
#pragma once

#include "direct/methods/direct_solver.hpp"
#include "direct/tuning.hpp"
#include "mpi/mumps/instance.hpp"

namespace treadle::detail {

/// What solves with an arbitrary b show of the inverse.
struct InverseGrowth {
  double first = 0;      ///< the root mean square of x
  double error = 0;      ///< the backward error
  double norm = 0;       ///< an estimate of |A^-1|, or 0 if that is harmless
  std::int64_t row = 0;  ///< the global one in which x is largest
};

/// All calls are collective, and the results are the same on every rank.
template <Scalar W>
class RankProbe {
 public:
  /// Factors `a`, whose values `mumps` has taken; both are borrowed. `epsilon` is that of the type
  /// which the entries came in.
  RankProbe(Mumps<W>& mumps, const DistCsr<W>& a, double epsilon);

  const PivotCounts& pivots() const { return pivots_; }
  const InverseGrowth& growth() const { return growth_; }

  /// Whether no singular value is within so many roundings of zero.
  bool is_clear_of(double roundings) const;

  /// Leaves factors that go with the report, which has no inertia. Throws Declined if there are
  /// none that solve consistent systems.
  RankReport judge();

 private:
  void factor(double null);
  InverseGrowth measure() const;
  bool solves_consistent_systems() const;

  Mumps<W>& mumps_;
  const DistCsr<W>& a_;
  double epsilon_;
  double threshold_ = tuning::kPivotThreshold;
  PivotCounts pivots_;
  InverseGrowth growth_;
};

}  // namespace treadle::detail
