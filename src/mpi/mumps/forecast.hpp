// Whether MUMPS on all ranks would finish before the root alone, from counts.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "direct/cost.hpp"
#include "direct/tuning.hpp"
#include "mpi/mumps/tuning.hpp"

namespace treadle::detail {

struct FactorWork {
  FactorCost cost;
  double rows;
  double nonzeros;
  double flop_weight;  ///< real operations in one of the cost's
  double solves;
};

/// On one core, with the solves.
inline double mumps_cycles(const FactorWork& work) {
  const double entries = work.cost.entries;
  return tuning::kMumpsSlowdown *
         (work.flop_weight * work.cost.operations / tuning::kGemmFlopsPerCycle +
          tuning::kForecastCycles.of(entries, work.rows) +
          work.solves * tuning::kSolveCycles.of(entries, work.rows));
}

struct RankCores {
  double alone;   ///< that a rank's threads have while the others wait
  double shared;  ///< and while all work; under 1 where ranks outnumber the processors
};

/// The cycles of the cost are those of the root's own factors.
inline bool ranks_finish_sooner(const FactorWork& work, std::span<const RankCores> ranks) {
  double workers = 0;
  double cores = 0;
  for (const RankCores& rank : ranks) {
    workers += std::min(rank.shared, 1.0);
    cores += rank.shared;
  }
  const double speedup = std::pow(workers, tuning::kParallelExponent) *
                         std::pow(cores / workers, tuning::kBlasExponent);
  const double serial = tuning::kMumpsStartCycles + tuning::kMumpsAnalysisCycles * work.nonzeros +
                        tuning::kMumpsSolveCycles * work.solves;
  return serial + mumps_cycles(work) / speedup <
         work.cost.cycles / std::pow(ranks.front().alone, tuning::kParallelExponent);
}

}  // namespace treadle::detail
