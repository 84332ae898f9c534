#pragma once

#include <optional>
#include <string>

#include "direct/methods/direct_solver.hpp"
#include "krylov/gmres.hpp"
#include "solve/settings.hpp"
#include "solve/strategy.hpp"

namespace treadle::detail {

/// An attempt, set up for one matrix.
template <Scalar T>
struct Setup {
  /// M, or the inverse by factors. Null if the attempt is skipped, or x has no element to find.
  const Operator<T>* preconditioner() const {
    if (factors) return factors.get();
    return precond.get();
  }

  RankReport rank() const { return factors ? factors->rank() : RankReport(); }

  /// Takes new values. After false, the set-up is of no further use.
  bool refresh(const PrecondMatrix<T>& a) {
    if (!factors) return precond && precond->refresh(a);
    if (!factors->refactor(a.csr)) return false;
    detail = factors->describe();
    return true;
  }

  Method method;
  std::optional<Reason> skipped = std::nullopt;
  std::string detail;
  AnyPrecond<T> precond = nullptr;
  AnyDirectSolver<T> factors = nullptr;
  Restart restart = {};
  bool inherited = false;      ///< from the matrix before an update
  mutable double seconds = 0;  ///< that it took, until a report has counted them
};

/// What is known of the factors of a matrix, which each analysis adds to.
struct FactorOutlook {
  /// With all solves. It is the forecast at first, and has no limit if factors cannot serve.
  double cycles = HUGE_VAL;
  FactorCost least = {};  ///< that any ordering could make of them; it saves ordering again
};

template <Scalar T>
class System;

/// Collective. What is Declined, does not fit or proves indefinite is skipped, but a named Cholesky
/// throws its refusal. `entries` are those of System::matrix.
template <Scalar T>
Setup<T> set_up(const Attempt& attempt, const System<T>& system, const Settings<T>& settings,
                const DistCsr<T>* entries, FactorOutlook& outlook);

}  // namespace treadle::detail
