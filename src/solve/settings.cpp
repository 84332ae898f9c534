#include "solve/settings.hpp"

#include <algorithm>

#include "precond/amg/nodes.hpp"
#include "solve/checks.hpp"
#include "solve/tuning.hpp"

namespace treadle::detail {

template <Scalar T>
Settings<T>::Settings(const IndexMap& rows, const IndexMap& columns, bool has_entries,
                      const SolverOptions& given, const SolverHints<T>& hints)
    : options(given),
      criterion{.tolerance = {.rtol = given.rtol.value_or(kDefaultRtol<T>),
                              .atol = given.atol,
                              .epsilon = kEpsilon<T>,
                              .least_squares = rows.global_size() != columns.global_size()},
                .max_iterations = given.max_iterations.value_or(
                    std::max(tuning::kLeastDefaultIterations,
                             tuning::kDefaultIterationsPerRow * rows.global_size())),
                .refines = has_entries && names_no_tolerance(given)},
      preconditioner(hints.preconditioner),
      adjoint_preconditioner(preconditioner ? hints.adjoint_preconditioner : nullptr),
      near_null(hints.near_null.begin(), hints.near_null.end()),
      on_factoring(hints.on_factoring),
      points(hints.coordinates.values.begin(), hints.coordinates.values.end()),
      dimensions(points.empty() ? 3 : hints.coordinates.dimensions),
      block_size(hints.block_size) {
  if (preconditioner && options.preconditioner == Preconditioner::automatic)
    options.preconditioner = Preconditioner::custom;
  check_options(options);
  check_hints(hints, columns.owned(), options);
  check_same_options(options, rows.comm());
  check_block_size(block_size, columns);
  has_near_null =
      rows.comm().any(!near_null.empty()) || yield_rigid_motions(coordinates(), columns);
}

template <Scalar T>
StoppingCriterion Settings<T>::criterion_for(const SolveOptions& call) const {
  StoppingCriterion own = criterion;
  own.tolerance.rtol = call.rtol.value_or(own.tolerance.rtol);
  own.tolerance.atol = call.atol.value_or(own.tolerance.atol);
  own.refines = own.refines && !call.rtol && own.tolerance.atol == 0;
  return own;
}

#define TREADLE_INSTANTIATE(T) template struct Settings<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
