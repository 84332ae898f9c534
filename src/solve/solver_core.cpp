#include "solve/solver_core.hpp"

#include <fmt/core.h>

#include <utility>

#include <treadle/core/error.hpp>
#include <treadle/core/overlap.hpp>

#include "dist/algebra.hpp"
#include "solve/checks.hpp"
#include "solve/solve_once.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/plan.hpp"

namespace treadle::detail {
namespace {

IndexMap operator_side(std::int64_t size) {
  if (size < 0) throw Error("the operator's size is negative");
  return IndexMap(size);
}

/// The options, checked, and with a callback on every rank or none, by which any rank can stop all.
SolveOptions agreed(const SolveOptions& options, const Communicator& comm) {
  check_tolerance("rtol", options.rtol.value_or(0));
  check_tolerance("atol", options.atol.value_or(0));
  const bool names_tolerance = options.rtol || options.atol;
  comm.check_same({{"x_is_guess", options.x_is_guess ? 1 : 0},
                   {"the naming of a tolerance", names_tolerance ? 1 : 0}});
  if (names_tolerance)
    check_same_tolerances(options.rtol.value_or(-1), options.atol.value_or(-1), comm);
  SolveOptions same = options;
  if (comm.any(options.progress != nullptr)) {
    same.progress = [&](const SolveProgress& now) {
      return comm.all(!options.progress || options.progress(now));
    };
  }
  return same;
}

/// By a plan for products in compressed rows, since no other format has been made yet.
template <Scalar T>
bool starts_with_factors(const PreparedMatrix<T>& a, const Settings<T>& settings) {
  if (!a.given.is_whole() || !a.given.is_square()) return false;
  Properties properties = a.properties;
  properties.product_cycles = csr_product_cycles<T>(a.reduced().local);
  return is_direct(
      plan_attempts(properties, settings.options, settings.criterion, settings.has_near_null)
          .front()
          .method);
}

}  // namespace

template <Scalar T>
bool would_factor(const Rows<T>& a, const SolverOptions& options) {
  const DistCsr<T> whole(a);
  const Team team(options.threads);
  const Settings<T> settings(whole.row_map, whole.column_map, /*has_entries=*/true, options, {});
  PreparedMatrix<T> prepared(whole, options, team);
  prepared.forecast(team);
  return starts_with_factors(prepared, settings);
}

template <Scalar T>
SolverCore<T>::SolverCore(AnyExecutor<T> executor, const DistCsr<T>& a,
                          const SolverOptions& options, const SolverHints<T>& hints,
                          const ProductFactory<T>& lay_out, const SetupCache<T>* twin)
    : settings_(a.row_map, a.column_map, /*has_entries=*/true, options, hints) {
  PreparedMatrix<T> prepared(a, settings_.options, executor->team());
  if (may_factor(settings_.options)) prepared.forecast(executor->team());
  prepared.starts_with_factors = executor->is_host() && starts_with_factors(prepared, settings_);
  system_ = std::make_unique<System<T>>(std::move(executor), prepared, settings_.criterion.refines,
                                        lay_out);
  plan_anew(&prepared.reduced(), twin);
}

template <Scalar T>
SolverCore<T>::SolverCore(const LinearOperator<T>& a, const SolverOptions& options,
                          const SolverHints<T>& hints)
    : settings_(operator_side(a.rows), operator_side(a.cols), /*has_entries=*/false, options,
                hints),
      system_(std::make_unique<System<T>>(
          host_executor<T>(IndexMap(a.rows), IndexMap(a.cols), Team(options.threads)), a)) {
  check_suitable(system_->properties(), settings_.options);
  plan_anew(nullptr);
}

template <Scalar T>
SolverCore<T>::SolverCore(const DistCsr<T>& a, const SolverOptions& options,
                          AnyDirectSolver<T> factors)
    : settings_(a.row_map, a.column_map, /*has_entries=*/true, options, {}) {
  const Team team(options.threads);
  PreparedMatrix<T> prepared(a, settings_.options, team);
  prepared.starts_with_factors = a.is_square();
  system_ = std::make_unique<System<T>>(host_executor<T>(a.row_map, a.column_map, team), prepared,
                                        settings_.criterion.refines, nullptr);
  cache_ = std::make_unique<SetupCache<T>>(*system_, settings_);
  cache_->adopt(std::move(factors));
}

template <Scalar T>
std::unique_ptr<SolverCore<T>> SolverCore<T>::for_adjoint() const {
  check_intact();
  const Properties& properties = system_->properties();
  const LinearMap<T>& preconditioner =
      properties.hermitian ? settings_.preconditioner : settings_.adjoint_preconditioner;
  if (settings_.preconditioner && !preconditioner)
    throw Error("a solve with the transpose or the adjoint needs the preconditioner's adjoint");
  const SolverHints<T> hints{preconditioner,
                             properties.is_square() ? settings_.near_null : std::span<const T>(),
                             settings_.on_factoring,
                             properties.is_square() ? settings_.coordinates() : Coordinates(),
                             nullptr,
                             properties.is_square() ? settings_.block_size : 0};
  if (!properties.has_entries)
    return std::make_unique<SolverCore>(system_->callers_adjoint(), settings_.options, hints);

  const DistCsr<T> a = assembled(adjoint(system_->given(), team()), team());
  const auto setup = cache_->first_usable(nullptr);
  // The factors of a reduced matrix lack the columns that its adjoint has for rows.
  auto factors =
      setup->factors && !properties.is_reduced ? setup->factors->for_adjoint(a) : nullptr;
  if (!factors) {
    const bool is_own_adjoint = properties.hermitian && !properties.is_reduced;
    return std::make_unique<SolverCore>(a, settings_.options, hints, nullptr,
                                        is_own_adjoint ? cache_.get() : nullptr);
  }
  SolverOptions options = settings_.options;
  // Cholesky, once it is named, refuses a negative definite matrix.
  const bool is_negated = setup->method == Method::cholesky && properties.statistics.sign() < 0;
  options.method = is_negated ? Method::ldlt : setup->method;
  return std::make_unique<SolverCore>(a, options, std::move(factors));
}

template <Scalar T>
Csr<T> SolverCore<T>::matrix() const {
  check_intact();
  if (!system_->properties().has_entries) throw Error("a solver for an operator has no matrix");
  return copy_of(system_->given().local, team());
}

template <Scalar T>
void SolverCore<T>::update(const DistCsr<T>& a) {
  const Properties before = system_->properties();
  if (!before.has_entries) throw Error("a solver for an operator cannot be updated from a matrix");
  const std::int64_t rows = a.row_map.global_size();
  const std::int64_t cols = a.column_map.global_size();
  if (rows != before.rows || cols != before.cols) {
    throw Error(fmt::format("a solver for a {} x {} matrix cannot be updated from a {} x {} one",
                            before.rows, before.cols, rows, cols));
  }
  PreparedMatrix<T> prepared(a, settings_.options, team());
  const bool keeps_plan = is_intact_ && before.is_like(prepared.properties);
  if (!keeps_plan && may_factor(settings_.options)) prepared.forecast(team());
  is_intact_ = false;
  system_->update(prepared, settings_.criterion.refines);
  is_intact_ = true;
  if (keeps_plan) {
    cache_->refresh(system_->matrix(&prepared.reduced()));
  } else {
    plan_anew(&prepared.reduced());
  }
}

template <Scalar T>
void SolverCore<T>::precondition(std::span<const T> r, std::span<T> z) const {
  check_intact();
  const Properties& properties = system_->properties();
  if (!properties.is_square() || settings_.options.method == Method::lsmr) {
    throw Error("a least-squares solver has no approximate inverse of A");
  }
  const std::int64_t rows = system_->row_map().owned();
  if (std::ssize(r) != rows || std::ssize(z) != rows) {
    throw Error(fmt::format("r has {} values and z has {}, but {} has {} rows", r.size(), z.size(),
                            properties.ranks > 1 ? "this rank" : "the matrix", rows));
  }
  if (overlap(r, z)) throw Error("r and z overlap");
  system_->comm().check();
  if (properties.rows == 0) return;
  const auto setup = cache_->first_usable(nullptr);
  if (setup->skipped) throw Error("there is no preconditioner. " + setup->detail);
  system_->precondition(*setup->preconditioner(), r.data(), z.data());
  if (setup->rank().is_rough) system_->refine_fully(*setup->preconditioner(), r.data(), z.data());
}

template <Scalar T>
Report SolverCore<T>::solve(std::span<const T> b, std::span<T> x,
                            const SolveOptions& options) const {
  const Communicator& comm = system_->comm();
  check_intact();
  return comm.together([&] { return solve_once(*cache_, b, x, agreed(options, comm)); });
}

/// The old set-ups go first, so that a set-up that throws leaves none that is stale.
template <Scalar T>
void SolverCore<T>::plan_anew(const DistCsr<T>* entries, const SetupCache<T>* twin) {
  cache_ = std::make_unique<SetupCache<T>>(*system_, settings_);
  if (twin) cache_->share_preconditioner(*twin);
  cache_->first_usable(entries);
}

TREADLE_INSTANTIATE_FUNCTION(would_factor);
TREADLE_INSTANTIATE_CLASS(SolverCore);

}  // namespace treadle::detail
