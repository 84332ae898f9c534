// The time of a solve by multigrid on ranks: its arithmetic, shared out level by level, and its
// messages.
#pragma once

#include <treadle/model/solve_planner.hpp>

#include "scaling/outline.hpp"

namespace treadle::detail {

/// A solve on one core.
struct SolveOutline {
  std::vector<LevelOutline> levels;
  LevelOutline matrix;  ///< in the caller's numbering and precision
  double iterations = 0;
  int cycles_an_iteration = 1;
  double setup_seconds = 0;
  double solve_seconds = 0;
};

/// For a matrix of the same kind with so many rows.
SolveOutline resized(const SolveOutline& solve, double rows);

SolvePrediction predict(const SolveOutline& solve, int ranks, const Machine& machine);

}  // namespace treadle::detail
