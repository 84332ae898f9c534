// What Solver refuses. Each check throws an Error that names the first fault.
#pragma once

#include <span>
#include <string_view>

#include <treadle/solve/solver.hpp>

#include "sparse/rows.hpp"

namespace treadle::detail {

void check_options(const SolverOptions& options);

/// Square, finite, and Hermitian up to rounding.
template <Scalar T>
void check_matrix(const Rows<T>& a, const Team& team);

/// Of the matrix's size, and apart in memory.
template <Scalar T>
void check_vectors(std::span<const T> b, std::span<const T> x, std::int64_t rows);

template <Scalar T>
void check_finite(std::string_view vector_name, std::span<const T> vector);

}  // namespace treadle::detail
