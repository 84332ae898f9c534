#pragma once

#include <vector>

#include <treadle/solve/solver.hpp>

#include "comm/index_map.hpp"
#include "solve/properties.hpp"
#include "solve/stopping.hpp"

namespace treadle::detail {

/// The caller's function on spans, as an operator calls it.
template <Scalar T>
auto on_pointers(LinearMap<T> map, std::int64_t rows, std::int64_t cols) {
  return [=, map = std::move(map)](const T* x, T* y) { map({x, x + cols}, {y, y + rows}); };
}

/// The caller's options and hints, checked and with their defaults filled in.
template <Scalar T>
struct Settings {
  /// Collective, for a matrix with these maps.
  Settings(const IndexMap& rows, const IndexMap& columns, bool has_entries,
           const SolverOptions& given, const SolverHints<T>& hints);

  Coordinates coordinates() const { return {points, dimensions}; }

  /// With the tolerances that one call names.
  StoppingCriterion criterion_for(const SolveOptions& call) const;

  SolverOptions options;
  StoppingCriterion criterion;
  LinearMap<T> preconditioner;
  LinearMap<T> adjoint_preconditioner;
  std::vector<T> near_null;
  std::function<void(double)> on_factoring;
  std::vector<double> points;
  int dimensions;
  int block_size;
  bool has_near_null = false;  ///< given or from points, on any rank: one may have no rows
};

}  // namespace treadle::detail
