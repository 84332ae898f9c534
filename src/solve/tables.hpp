// A row for each method and preconditioner: its name, what it needs, its work space, its cost and
// its code. Those that run on any back end are here, and host_tables.cpp has the rest.
#pragma once

#include <concepts>

#include <treadle/core/error.hpp>

#include "direct/methods/direct_solver.hpp"
#include "krylov/bicgstab.hpp"
#include "krylov/minres.hpp"
#include "krylov/pipelined_cg.hpp"
#include "precond/amg/multigrid.hpp"
#include "precond/jacobi.hpp"
#include "solve/executor.hpp"

namespace treadle::detail {

/// A task with the spaces of b and x.
template <class Backend, Scalar T>
struct Run : Task<T> {
  const SpaceOf<Backend, T>& range;
  const SpaceOf<Backend, T>& domain;
};

template <class Backend, Scalar T>
struct MethodRow {
  MethodTraits traits;
  Status (*run)(const Run<Backend, T>&) = nullptr;
  DirectFactory<T> factorization = nullptr;  ///< of a direct method
};

template <class Backend, Scalar T>
struct PrecondRow {
  PrecondTraits traits;
  PrecondFactory<Backend, T> make = nullptr;
};

/// CG folds a diagonal preconditioner into its own passes, if that was scaled by the entries.
template <class Backend, Scalar T>
Status run_cg(const Run<Backend, T>& k) {
  const auto* const diagonal = dynamic_cast<const DiagonalScaling<Backend, T>*>(&k.m);
  if (!diagonal || !k.has_entries) return cg(k.range, k.a, k.m, k.cycle, k.monitor);
  return diagonal->visit([&](auto m) { return diagonal_cg(k.range, k.a, m, k.cycle, k.monitor); });
}

template <class Backend, Scalar T>
struct Tables {
  std::vector<MethodRow<Backend, T>> methods;
  std::vector<PrecondRow<Backend, T>> preconditioners;
};

template <class Backend, Scalar T>
Tables<Backend, T> tables_for_any_backend() {
  using P = Preconditioner;
  using enum Needs;
  using K = const Run<Backend, T>&;
  const auto run_pipelined_cg = [](K k) {
    return pipelined_cg(k.range, k.a, k.m, k.cycle, k.monitor);
  };
  const auto run_minres = [](K k) { return minres(k.range, k.a, k.m, k.cycle, k.monitor); };
  const auto run_gmres = [](K k) {
    return gmres(k.range, k.a, k.m, k.restart, k.cycle, k.monitor);
  };
  const auto run_bicgstab = [](K k) { return bicgstab(k.range, k.a, k.m, k.cycle, k.monitor); };
  Tables<Backend, T> tables;
  // id, name, needs, family, vectors, basis, products
  tables.methods = {
      {{Method::automatic, "auto"}},
      {{Method::cg, "cg", definite, Family::cg, 4}, run_cg<Backend, T>},
      {{Method::pipelined_cg, "pipelined-cg", definite, Family::cg, 10}, run_pipelined_cg},
      {{Method::minres, "minres", hermitian, Family::minres, 8}, run_minres},
      {{Method::gmres, "gmres", square, Family::general, 4, 1}, run_gmres},
      {{Method::fgmres, "fgmres", square, Family::flexible, 4, 2}, run_gmres},
      {{Method::bicgstab, "bicgstab", square, Family::general, 8, 0, 2}, run_bicgstab},
  };
  // In a template, nvcc drops the designators in nested braces unless their type is named.
  tables.preconditioners = {
      {PrecondTraits{.id = P::automatic,
                     .name = "auto",
                     .needs = Needs::nothing,
                     .serves_least_squares = true}},
      {PrecondTraits{.id = P::none,
                     .name = "none",
                     .needs = Needs::nothing,
                     .scope = Scope::global,
                     .form = Form::definite,
                     .serves_least_squares = true},
       make_identity<Backend, T>},
      {PrecondTraits{.id = P::jacobi,
                     .name = "jacobi",
                     .scope = Scope::global,
                     .form = Form::definite,
                     .serves_least_squares = true,
                     .vectors = 1},
       make_jacobi<Backend, T>},
      {PrecondTraits{.id = P::chebyshev,
                     .name = "chebyshev",
                     .scope = Scope::global,
                     .vectors = 6,
                     .products = 3},
       make_chebyshev<Backend, T>},
      {PrecondTraits{.id = P::amg,
                     .name = "amg",
                     .scope = Scope::global,
                     .vectors = 8,
                     .matrices = 3,
                     .spare_matrices = 6,
                     .products = 4},
       make_multigrid<Backend, T>},
  };
  return tables;
}

/// Throws Error if there is none.
template <class Row, class Id>
const Row& row_of(const std::vector<Row>& rows, Id id) {
  for (const Row& row : rows) {
    if (row.traits.id == id) return row;
  }
  throw Error(std::to_string(static_cast<int>(id)) + " is not a " +
              (std::same_as<Id, Method> ? "method" : "preconditioner"));
}

}  // namespace treadle::detail
