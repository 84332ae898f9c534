// The methods and preconditioners that run only on processors (see tables.hpp).

#include <algorithm>
#include <iterator>
#include <memory>
#include <vector>

#include "krylov/lsmr.hpp"
#include "krylov/richardson.hpp"
#include "precond/ic0.hpp"
#include "precond/ilu0.hpp"
#include "precond/point_block_jacobi.hpp"
#include "precond/renumbered.hpp"
#include "precond/schur/schur.hpp"
#include "precond/sgs.hpp"
#include "precond/shell.hpp"
#include "solve/executor_on.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
Tables<Host, T> tables_for_host() {
  using enum Needs;
  using P = Preconditioner;
  using K = const Run<Host, T>&;
  const auto run_lsmr = [](K k) {
    return lsmr(k.domain, k.range, k.a, k.m, k.least_gradient, k.cycle, k.monitor);
  };
  const auto refine = [](K k) {
    return richardson_step(k.domain, k.range, k.a, k.m, k.cycle, k.monitor);
  };
  const std::vector<MethodRow<Host, T>> methods{
      {{Method::lsmr, "lsmr", nothing, Family::least_squares, 8, 0, 2}, run_lsmr},
      {{Method::cholesky, "cholesky", definite, Family::direct}, refine, make_cholesky<T>},
      {{Method::ldlt, "ldlt", symmetric, Family::direct}, refine, make_ldlt<T>},
      {{Method::lu, "lu", nothing, Family::direct}, refine, make_lu<T>},
      {{Method::qr, "qr", not_square, Family::direct}, refine, make_qr<T>},
  };
  const std::vector<PrecondRow<Host, T>> preconditioners{
      {{.id = P::block_jacobi, .name = "block-jacobi", .vectors = 6}, make_point_block_jacobi<T>},
      {{.id = P::sgs,
        .name = "sgs",
        .vectors = 3,
        .matrices = 2,
        .spare_matrices = 2,
        .products = 2},
       with_renumbering<T, make_sgs<T>>},
      {{.id = P::ic0,
        .name = "ic0",
        .needs = Needs::hermitian,
        .form = Form::definite,
        .vectors = 3,
        .matrices = 2,
        .spare_matrices = 2,
        .products = 2},
       with_renumbering<T, make_ic0<T>>},
      {{.id = P::ilu0,
        .name = "ilu0",
        .vectors = 3,
        .matrices = 2,
        .spare_matrices = 2,
        .products = 2},
       with_renumbering<T, make_ilu0<T>>},
      {{.id = P::schur,
        .name = "schur",
        .needs = Needs::saddle_point,
        .scope = Scope::global,
        .form = Form::varying,
        .vectors = 8,
        .matrices = 3,
        .spare_matrices = 6,
        .products = 8},
       make_schur<T>},
      {{.id = P::custom,
        .name = "custom",
        .needs = Needs::nothing,
        .scope = Scope::global,
        .form = Form::varying,
        .serves_least_squares = true},
       make_shell<T>},
  };
  Tables<Host, T> tables = tables_for_any_backend<Host, T>();
  std::ranges::copy(methods, std::back_inserter(tables.methods));
  std::ranges::copy(preconditioners, std::back_inserter(tables.preconditioners));
  return tables;
}

/// Never destroyed, since other threads may still be solving at exit. Traits do not depend on T.
template <Scalar T = double>
const std::shared_ptr<const Tables<Host, T>>& host_tables() {
  static const auto& tables =
      *new auto(std::make_shared<const Tables<Host, T>>(tables_for_host<T>()));
  return tables;
}

template <class Row>
auto ids_of(const std::vector<Row>& rows) {
  std::vector<decltype(rows.front().traits.id)> ids(rows.size());
  std::ranges::transform(rows, ids.begin(), [](const Row& row) { return row.traits.id; });
  return ids;
}

}  // namespace

template <Scalar T>
AnyExecutor<T> host_executor(const IndexMap& rows, const IndexMap& columns, const Team& team) {
  return std::make_unique<ExecutorOn<Host, T>>(rows, columns, Host{team}, host_tables<T>());
}

template <Scalar T>
DirectFactory<T> direct_factory(Method method) {
  return row_of(host_tables<T>()->methods, method).factorization;
}

const MethodTraits& traits_of(Method method) {
  return row_of(host_tables()->methods, method).traits;
}

const PrecondTraits& traits_of(Preconditioner preconditioner) {
  return row_of(host_tables()->preconditioners, preconditioner).traits;
}

TREADLE_INSTANTIATE_FUNCTION(host_executor);
TREADLE_INSTANTIATE_FUNCTION(direct_factory);

}  // namespace treadle::detail

std::span<const treadle::Method> treadle::methods() {
  static const std::vector all = detail::ids_of(detail::host_tables()->methods);
  return all;
}

std::span<const treadle::Preconditioner> treadle::preconditioners() {
  static const std::vector all = [] {
    std::vector ids = detail::ids_of(detail::host_tables()->preconditioners);
    std::erase(ids, Preconditioner::custom);  // it comes with the hints
    std::ranges::sort(ids);
    return ids;
  }();
  return all;
}
