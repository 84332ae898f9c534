// What is kept between solves: the attempt that worked, and its set-up.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "solve/convergence_rate.hpp"
#include "solve/cost_model.hpp"
#include "solve/system.hpp"

namespace treadle::detail {

/// At most one attempt is kept set up. Solves that run at the same time share it.
template <Scalar T>
class SetupCache {
 public:
  SetupCache(const System<T>& system, const Settings<T>& settings);

  /// Sets up the first attempt that is not skipped, or else returns the last. `entries` are those
  /// of System::matrix.
  std::shared_ptr<const Setup<T>> first_usable(const DistCsr<T>* entries);

  /// After the system has taken the values of a matrix that is like the last.
  void refresh(const PrecondMatrix<T>& a);

  /// Has the first attempt start from these factors.
  void adopt(AnyDirectSolver<T> factors);

  /// Takes the preconditioner of `twin`, whose matrix is the same but for rounding and outlives
  /// this.
  void share_preconditioner(const SetupCache& twin);

  const System<T>& system() const { return system_; }
  const Settings<T>& settings() const { return settings_; }
  const std::vector<Attempt>& attempts() const { return attempts_; }
  std::size_t first() const;
  std::shared_ptr<const Setup<T>> at(std::size_t index);

  Allowance allowance_of(const Attempt& attempt) const;
  /// Those that a set-up took, the first time that they are asked for.
  static double claim_seconds(const Setup<T>& setup);

  /// For an inherited set-up: the iterations beyond which a new set-up is due, if the residual must
  /// fall by e^digits.
  double inherited_iterations(double digits) const;
  void forget(std::size_t index);

  /// Later solves start at `index` if others had `failed` before it.
  void record_success(std::size_t index, bool failed, double iterations_per_digit);

 private:
  const std::shared_ptr<Setup<T>>& cached(std::size_t index, const DistCsr<T>* entries);

  const System<T>& system_;
  const Settings<T>& settings_;
  CostModel costs_;  // as when the attempts were planned, so an update leaves them their iterations
  std::vector<Attempt> attempts_;

  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<Setup<T>>> setups_;  // one for each attempt
  std::size_t first_ = 0;
  FactorOutlook outlook_;
  double iterations_per_digit_ = 0;  // with a set-up that was new
};

}  // namespace treadle::detail
