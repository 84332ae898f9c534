// Every method and preconditioner: its name, what it needs, its work space, its cost and its code.
// Nothing else lists them. The tables are templates, so that each back end gets its own code.
#pragma once

#include <array>
#include <concepts>
#include <span>

#include <treadle/core/error.hpp>

#include "direct/factorization.hpp"
#include "krylov/bicgstab.hpp"
#include "krylov/lsmr.hpp"
#include "krylov/minres.hpp"
#include "krylov/pipelined_cg.hpp"
#include "krylov/richardson.hpp"
#include "precond/amg/multigrid.hpp"
#include "precond/ic0.hpp"
#include "precond/ilu0.hpp"
#include "precond/jacobi.hpp"
#include "precond/point_block_jacobi.hpp"
#include "precond/schur/schur.hpp"
#include "precond/sgs.hpp"
#include "precond/shell.hpp"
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
  Status (*run)(const Run<Backend, T>&) = nullptr;  ///< null if the back end lacks it
  FactorizationFactory<T> factorization = nullptr;  ///< of a direct method
};

template <class Backend, Scalar T>
struct PrecondRow {
  PrecondTraits traits;
  PrecondFactory<Backend, T> make = nullptr;  ///< null if the back end lacks it
};

template <class Backend, class Function>
constexpr auto host_only([[maybe_unused]] Function function) {
  if constexpr (Backend::kIsHost) {
    return function;
  } else {
    return nullptr;
  }
}

/// CG folds a diagonal preconditioner into its own passes, if that was scaled by the entries.
template <class Backend, Scalar T>
Status run_cg(const Run<Backend, T>& k) {
  const auto* const diagonal = dynamic_cast<const DiagonalScaling<Backend, T>*>(&k.m);
  if (!diagonal || !k.has_entries) return cg(k.range, k.a, k.m, k.cycle, k.monitor);
  return diagonal->visit([&](auto m) { return diagonal_cg(k.range, k.a, m, k.cycle, k.monitor); });
}

template <class Backend, Scalar T>
std::span<const MethodRow<Backend, T>> method_table() {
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
  const auto run_lsmr = host_only<Backend>([](const auto& k) {
    return lsmr(k.domain, k.range, k.a, k.m, k.least_gradient, k.cycle, k.monitor);
  });
  const auto refine = host_only<Backend>([](const auto& k) {
    return richardson_step(k.domain, k.range, k.a, k.m, k.cycle, k.monitor);
  });
  // id, name, needs, family, vectors, basis, products
  static const auto table = std::to_array<MethodRow<Backend, T>>({
      {{Method::automatic, "auto"}},
      {{Method::cg, "cg", definite, Family::cg, 4}, run_cg<Backend, T>},
      {{Method::pipelined_cg, "pipelined-cg", definite, Family::cg, 10}, run_pipelined_cg},
      {{Method::minres, "minres", hermitian, Family::minres, 8}, run_minres},
      {{Method::gmres, "gmres", square, Family::general, 4, 1}, run_gmres},
      {{Method::fgmres, "fgmres", square, Family::flexible, 4, 2}, run_gmres},
      {{Method::bicgstab, "bicgstab", square, Family::general, 8, 0, 2}, run_bicgstab},
      {{Method::lsmr, "lsmr", nothing, Family::least_squares, 8, 0, 2}, run_lsmr},
      {{Method::cholesky, "cholesky", definite, Family::direct}, refine, make_cholesky<T>},
      {{Method::lu, "lu", nothing, Family::direct}, refine, make_lu<T>},
      {{Method::qr, "qr", not_square, Family::direct}, refine, make_qr<T>},
  });
  return table;
}

template <class Backend, Scalar T>
std::span<const PrecondRow<Backend, T>> precond_table() {
  using P = Preconditioner;
  static const auto table = std::to_array<PrecondRow<Backend, T>>({
      {{.id = P::automatic, .name = "auto", .needs = Needs::nothing, .serves_least_squares = true}},
      {{.id = P::none,
        .name = "none",
        .needs = Needs::nothing,
        .scope = Scope::global,
        .form = Form::definite,
        .serves_least_squares = true},
       make_identity<Backend, T>},
      {{.id = P::jacobi,
        .name = "jacobi",
        .scope = Scope::global,
        .form = Form::definite,
        .serves_least_squares = true,
        .vectors = 1},
       make_jacobi<Backend, T>},
      {{.id = P::block_jacobi, .name = "block-jacobi", .vectors = 6},
       host_only<Backend>(make_point_block_jacobi<T>)},
      {{.id = P::chebyshev,
        .name = "chebyshev",
        .scope = Scope::global,
        .vectors = 6,
        .products = 3},
       make_chebyshev<Backend, T>},
      {{.id = P::sgs, .name = "sgs", .vectors = 3, .matrices = 2, .products = 2},
       host_only<Backend>(make_sgs<T>)},
      {{.id = P::ic0,
        .name = "ic0",
        .needs = Needs::hermitian,
        .form = Form::definite,
        .vectors = 3,
        .matrices = 2,
        .products = 2},
       host_only<Backend>(make_ic0<T>)},
      {{.id = P::ilu0, .name = "ilu0", .vectors = 3, .matrices = 2, .products = 2},
       host_only<Backend>(make_ilu0<T>)},
      {{.id = P::amg, .name = "amg", .vectors = 8, .matrices = 3, .products = 4},
       make_multigrid<Backend, T>},
      {{.id = P::schur,
        .name = "schur",
        .needs = Needs::saddle_point,
        .scope = Scope::global,
        .form = Form::varying,
        .vectors = 8,
        .matrices = 3,
        .products = 8},
       host_only<Backend>(make_schur<T>)},
      {{.id = P::custom,
        .name = "custom",
        .needs = Needs::nothing,
        .scope = Scope::global,
        .form = Form::varying,
        .serves_least_squares = true},
       host_only<Backend>(make_shell<T>)},
  });
  return table;
}

/// Throws Error for a value that is no enumerator.
template <class Row, class Id>
const Row& row_of(std::span<const Row> table, Id id) {
  for (const Row& row : table) {
    if (row.traits.id == id) return row;
  }
  throw Error(std::to_string(static_cast<int>(id)) + " is not a " +
              (std::same_as<Id, Method> ? "method" : "preconditioner"));
}

}  // namespace treadle::detail
