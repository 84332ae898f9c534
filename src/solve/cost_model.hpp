// The cycles that methods take on one core. They choose between methods, so they never count
// threads. Once a factorisation is analysed it gives its own (see
// direct/methods/direct_solver.hpp).
#pragma once

#include <algorithm>
#include <cstdint>

#include "solve/properties.hpp"
#include "solve/traits.hpp"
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

  /// Its set-up and all solves, if each takes `slowdown` times as long as on diffusion.
  double multigrid(double slowdown = 1) const {
    return tuning::kMultigridFixedCycles +
           (a_.complex ? 2 : 1) * of(tuning::kMultigridCycles) *
               (tuning::kSetUpShare + (1 - tuning::kSetUpShare) * slowdown * solves_);
  }

  /// The same for the two levels of a saddle point. A few constraints only border its leading
  /// block.
  double schur(double depth) const {
    const SaddleSample sample = a_.forecast ? a_.forecast->saddle : SaddleSample{false};
    if (sample.has_diagonal_leading_block) return multigrid(depth);
    if (a_.constraints() <= tuning::kFewConstraints)
      return multigrid(tuning::kBorderedSlowdown * depth);
    const double entries = tuning::kEntriesPerTerm * sample.complement_terms;
    return multigrid(tuning::kSchurSlowdown * depth) *
           (1 + tuning::kMultigridCycles.entry * entries / of(tuning::kMultigridCycles));
  }

  /// The analysis, the factors and all solves. On ranks, where one would do the work of all, they
  /// are never counted on, and a device has none.
  double factors() const {
    if (!a_.forecast || a_.on_device) return HUGE_VAL;
    const FactorCost& cost = a_.forecast->factors;
    return a_.forecast->analysis + cost.cycles +
           solves_ * (tuning::kSolveCyclesPerEntry * cost.entries + 2 * a_.product_cycles);
  }

  /// The shortcuts of a network swell the balls that the forecast rests on.
  double factors_at_best() const {
    const double as_a_mesh = factors();
    if (!a_.forecast || !a_.is_square()) return as_a_mesh;
    if (a_.nonzeros > tuning::kNetworkEntries * a_.rows && !a_.forecast->has_many_leaves)
      return as_a_mesh;
    return std::max(as_a_mesh / tuning::kNetworkDoubt,
                    std::min(as_a_mesh, tuning::kNetworkAnalyses * a_.forecast->analysis));
  }

 private:
  double of(const tuning::LinearCost& cost) const {
    return cost.row * static_cast<double>(a_.rows) + cost.entry * static_cast<double>(a_.nonzeros) +
           cost.fixed;
  }

  Properties a_;
  double solves_;
};

}  // namespace treadle::detail
