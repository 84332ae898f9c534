// What Solver refuses. Each check throws an Error that names the first fault.
#pragma once

#include <span>

#include <treadle/solve/solver.hpp>

#include "dist/faults.hpp"
#include "solve/properties.hpp"

namespace treadle::detail {

/// Whether the caller leaves it to the solver when x is good enough.
inline bool names_no_tolerance(const SolverOptions& options) {
  return !options.rtol && options.atol == 0;
}

void check_coordinates(const Coordinates& given, std::int64_t unknowns);
void check_tolerance(std::string_view option, double value);
void check_options(const SolverOptions& options);

/// Checks that the method and the preconditioner can run on such a matrix.
void check_suitable(const Properties& a, const SolverOptions& options);

/// Collective. These check that all ranks ask for the same.
void check_same_options(const SolverOptions& options, const Communicator& comm);
void check_same_tolerances(double rtol, double atol, const Communicator& comm);

/// The name of what needs a Hermitian matrix, if anything in the options does.
std::optional<std::string_view> needing_symmetry(const SolverOptions& options);

/// Collective.
void check_block_size(int size, const IndexMap& columns);

/// `cols` are this rank's own.
template <Scalar T>
void check_hints(const SolverHints<T>& hints, std::int64_t cols, const SolverOptions& options);

/// Checks that b and x have the sizes of this rank's segments, and do not overlap.
template <Scalar T>
void check_vectors(std::span<const T> b, std::span<const T> x, std::int64_t rows, std::int64_t cols,
                   const Communicator& comm);

}  // namespace treadle::detail
