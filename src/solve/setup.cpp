#include "solve/setup.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "core/failures.hpp"
#include "core/os/memory.hpp"
#include "precond/block_jacobi.hpp"
#include "solve/system.hpp"
#include "solve/tuning.hpp"

namespace treadle::detail {
namespace {

struct Fit {
  Restart restart;
  bool is_lean;
};

/// Throws Declined unless an iterative attempt fits on the fullest rank. The room that is left
/// goes to the preconditioner's spare matrices, a tuned copy of a deferred one, and GMRES's
/// restart.
template <Scalar T>
Fit fit_in_memory(const Attempt& attempt, const System<T>& system, const SolverOptions& options) {
  const MethodTraits& method = traits_of(attempt.method);
  const PrecondTraits& precond = traits_of(attempt.preconditioner);
  const Communicator& comm = system.comm();
  const double vector = sizeof(T) * comm.max(static_cast<double>(std::max(
                                        system.row_map().owned(), system.column_map().owned())));
  const double matrix =
      (sizeof(T) + sizeof(std::int32_t)) * comm.max(static_cast<double>(system.own_nonzeros()));
  const double fixed = (method.vectors + precond.vectors) * vector + precond.matrices * matrix;
  const double per_step = method.basis * vector;
  const auto needed = [&](int steps) {
    return fixed +
           std::min<double>(options.restart.value_or(steps), system.properties().rows) * per_step;
  };
  const double spare = (precond.spare_matrices + (system.is_deferred() ? 1 : 0)) * matrix;
  const double wanted = needed(tuning::kLongestRestart) + spare;
  const double room = -comm.max(system.properties().on_device
                                    ? -system.executor().room(wanted, options.max_memory)
                                    : -room_for(wanted, options.max_memory, comm.ranks_on_node()));
  if (const double least = needed(tuning::kLeastRestart); least > room) {
    const std::string figures =
        fmt::format("it needs about {:.2f} MB, and {:.2f} MB are at hand", least / 1e6, room / 1e6);
    const bool is_optional = attempt.preconditioner == Preconditioner::amg &&
                             options.preconditioner == Preconditioner::automatic;
    if (!system.properties().on_device || options.max_memory || is_optional)
      throw Declined(Declined::Cause::size, figures);
    throw Error(fmt::format("there is too little device memory for {}: {}", method.name, figures));
  }
  const bool has_spare = needed(tuning::kRestart) + spare <= room;
  const int longest = options.restart.value_or(static_cast<int>(
      std::fmin(tuning::kLongestRestart, (room - fixed - (has_spare ? spare : 0)) / per_step)));
  return {{options.restart.value_or(std::min(tuning::kRestart, longest)), longest,
           method.family == Family::flexible},
          !has_spare};
}

template <Scalar T>
AnyPrecond<T> make_precond(const Attempt& attempt, const System<T>& system,
                           const Settings<T>& settings, const PrecondMatrix<T>& a, bool is_lean) {
  const std::int64_t size = system.column_map().owned();
  const PrecondOptions<T> options{.family = traits_of(attempt.method).family,
                                  .sign = system.properties().statistics.sign(),
                                  .scale = system.scale(),
                                  .rtol = settings.criterion.tolerance.rtol,
                                  .near_null = settings.near_null,
                                  .coordinates = settings.coordinates(),
                                  .block_size = settings.block_size,
                                  .is_lean = is_lean,
                                  .column_weights = system.weights(),
                                  .callers = on_pointers(settings.preconditioner, size, size)};
  const auto make = [&](const PrecondMatrix<T>& part) {
    return system.executor().make_precond(attempt.preconditioner, part, options);
  };
  if (traits_of(attempt.preconditioner).scope == Scope::global) return make(a);
  return make_block_jacobi<T>(a, system.executor().team(), make);
}

template <Scalar T>
DirectOptions direct_options(const Attempt& attempt, const System<T>& system,
                             const Settings<T>& settings) {
  const bool refines = settings.criterion.refines;
  return {
      .team = system.executor().team(),
      .limits = {.budget = attempt.budget,
                 .solves = static_cast<double>(settings.options.expected_solves),
                 .product_cycles = system.properties().product_cycles,
                 .max_memory = settings.options.max_memory},
      .on_progress = settings.on_factoring,
      .sign =
          settings.options.method == Method::cholesky ? 1 : system.properties().statistics.sign(),
      // Rounding to T may have made a singular matrix definite, which only a residual would show.
      .rounding = refines ? kEpsilon<T> / 8 : 0,
      .is_hermitian = system.properties().hermitian,
      .scale = system.scale(),
      .grounds = refines && pivots(attempt.method) ? system.precise().grounds()
                                                   : std::vector<std::int64_t>()};
}

Symmetry symmetry_for(Method method, const DirectOptions& options) {
  if (method == Method::cholesky) return Symmetry::definite;
  if (method != Method::ldlt) return Symmetry::none;
  return options.is_hermitian ? Symmetry::hermitian : Symmetry::symmetric;
}

template <Scalar T>
AnyDirectSolver<T> make_direct(Method method, const DistCsr<T>& a, const DirectOptions& options) {
  const auto* const distributed = a.comm().template attribute<DistributedFactory<T>>();
  if (!distributed || a.is_whole() || !a.is_square() || method == Method::qr)
    return make_gathered(direct_factory<T>(method), a, options);
  return (*distributed)(direct_factory<T>(method), symmetry_for(method, options), a, options);
}

template <Scalar T>
AnyDirectSolver<T> factorize(const Attempt& attempt, const System<T>& system,
                             const Settings<T>& settings, const DistCsr<T>* entries,
                             FactorOutlook& outlook) {
  const DirectOptions options = direct_options(attempt, system, settings);
  if (attempt.method != Method::qr) check_affordable(outlook.least, options.limits);
  // An iteration gets all the time it needs, unless it is only time that keeps factors from it.
  if (pivots(attempt.method)) outlook.cycles = HUGE_VAL;
  const DistCsr<T> a = system.matrix(entries).csr;
  AnyDirectSolver<T> factors = make_direct(attempt.method, a, options);
  const FactorCost cost = factors->analyse();
  if (attempt.method != Method::qr && cost.cycles > attempt.budget) {
    const bool fits = cost.bytes <= room_for(cost.bytes, options.limits.max_memory);
    outlook = {system.comm().all(fits) ? cost.cycles : HUGE_VAL, at_best(cost)};
    // Only a larger budget could allow another ordering.
    outlook.least.cycles = std::max(outlook.least.cycles, std::nextafter(attempt.budget, HUGE_VAL));
  }
  check_affordable(cost, options.limits);
  factors->factor();
  return factors;
}

Reason reason_for(Declined::Cause cause) {
  if (cause == Declined::Cause::size) return Reason::out_of_memory;
  return cause == Declined::Cause::time ? Reason::too_slow : Reason::singular;
}

std::string as_sentence(const Error& error) {
  std::string sentence = fmt::format("{}.", error.what());
  sentence.front() = static_cast<char>(std::toupper(sentence.front()));
  return sentence;
}

}  // namespace

template <Scalar T>
Setup<T> set_up(const Attempt& attempt, const System<T>& system, const Settings<T>& settings,
                const DistCsr<T>* entries, FactorOutlook& outlook) {
  Setup<T> setup{attempt.method};
  const auto build = [&] {
    if (!is_direct(attempt.method)) {
      const Fit fit = fit_in_memory(attempt, system, settings.options);
      setup.restart = fit.restart;
      const PrecondMatrix<T> a = system.matrix(entries);
      if (a.op && !fit.is_lean) a.op->tune();
      setup.precond = make_precond(attempt, system, settings, a, fit.is_lean);
      setup.detail = setup.precond->describe();
    } else if (std::min(system.properties().rows, system.properties().cols) > 0) {
      setup.factors = factorize(attempt, system, settings, entries, outlook);
      setup.detail = setup.factors->describe();
    }
  };
  const bool refusals_throw = settings.options.method == Method::cholesky;
  try {
    if (system.comm().within_memory(build)) return setup;
    return {attempt.method, Reason::out_of_memory, "Its set-up does not fit in memory."};
  } catch (const Declined& refusal) {
    if (refusals_throw) throw;
    return {attempt.method, reason_for(refusal.cause()), as_sentence(refusal)};
  } catch (const NotPositiveDefinite& refusal) {
    if (refusals_throw) throw;
    return {attempt.method, Reason::indefinite, as_sentence(refusal)};
  }
}

TREADLE_INSTANTIATE_FUNCTION(set_up);

}  // namespace treadle::detail
