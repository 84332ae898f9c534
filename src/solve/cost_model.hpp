// The cycles that methods take on one core. They choose between methods, so they never count
// threads. A factorisation gives its own (see direct/methods/direct_solver.hpp).
#pragma once

#include <cstdint>

#include "solve/strategy.hpp"
#include "solve/tuning.hpp"

namespace treadle::detail {

class CostModel {
 public:
  CostModel(const Properties& a, std::int64_t solves)
      : a_(a), solves_(static_cast<double>(solves)) {}

  double solves() const { return solves_; }

  double iteration(Method method, Preconditioner preconditioner) const {
    const double products = (1 + traits_of(preconditioner).products) * a_.product_cycles;
    return traits_of(method).products * (products + of(tuning::kVectorCycles));
  }

  /// Refinement by factors has no limit, since they have been paid for.
  double iterations_within(const Attempt& attempt) const {
    return is_direct(attempt.method)
               ? kNoLimit
               : attempt.budget / iteration(attempt.method, attempt.preconditioner);
  }

  /// Its set-up and all solves, where it works as well as on diffusion.
  double multigrid() const {
    const double slowdown = a_.ranks > 1 ? tuning::kSlowdownOnBlocks : 1;
    return tuning::kMultigridFixedCycles +
           of(tuning::kMultigridCycles) *
               (tuning::kSetUpShare + (1 - tuning::kSetUpShare) * slowdown * solves_);
  }

  /// Ordering by minimum degree, and counting the fill.
  double analysis() const { return of(tuning::kAnalysisCycles); }

 private:
  double of(const tuning::LinearCost& cost) const {
    return cost.row * static_cast<double>(a_.rows) + cost.entry * static_cast<double>(a_.nonzeros) +
           cost.fixed;
  }

  Properties a_;
  double solves_;
};

}  // namespace treadle::detail
