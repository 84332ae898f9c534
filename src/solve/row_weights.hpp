#pragma once

#include "dist/column_weights.hpp"
#include "solve/dirichlet.hpp"

namespace treadle::detail {

/// Collective. Weights that bring each row down to the size of a typical one. That size looks off
/// the diagonal, where penalties do not reach, and gives way to rows that are far smaller. Rows
/// that are only somewhat smaller are not scaled up: they cannot hide much, and would cost many
/// iterations. Dirichlet rows are solved exactly, and have no say in what is typical.
template <Scalar T>
Weights<T> weigh_rows(const Rows<T>& a, const std::vector<DirichletRow<T>>& dirichlet,
                      const Communicator& comm, const Team& team);

}  // namespace treadle::detail
