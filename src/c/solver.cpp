#include <treadle/solve/solver.hpp>

#include <algorithm>
#include <vector>

#include "c/handle.hpp"
#include "core/named.hpp"

using namespace treadle;

struct treadle_solver : c::Handle<Solver> {
  using Handle::Handle;
};

namespace treadle::c {
namespace {

const char* literal_name(auto enumerator) {
  return name(enumerator).data();  // NOLINT(*-stringview-data-usage): a literal ends in a zero
}

SolverOptions translated(const treadle_solver_options& options) {
  return {.method = detail::named("method", or_auto(options.method), methods()),
          .preconditioner =
              detail::named("preconditioner", or_auto(options.preconditioner), preconditioners()),
          .rtol = options.atol == 0 ? unless_zero(options.rtol) : options.rtol,
          .atol = options.atol,
          .max_iterations = unless_zero(options.max_iterations),
          .max_memory = unless_zero(options.max_memory),
          .expected_solves = unless_zero(options.expected_solves).value_or(1),
          .threads = options.threads};
}

/// A guess from elsewhere is solved for in a copy, so that bad input leaves x as it was.
template <Scalar T>
Report solve_from(const Solver<T>& solver, const treadle_solve_options& options,
                  std::span<const T> b, const T* x0, std::span<T> x) {
  const auto solve_in = [&](std::span<T> iterate) {
    const SolveOptions how{.x_is_guess = x0 != nullptr,
                           .rtol = unless_zero(options.rtol),
                           .atol = unless_zero(options.atol)};
    return solver.solve_block(b, iterate, 1, operation_of(options.operation), how).front();
  };
  if (!x0 || x0 == x.data()) return solve_in(x);
  std::vector<T> guess(x0, x0 + x.size());
  Report report = solve_in(guess);
  std::ranges::copy(guess, x.begin());
  return report;
}

treadle_report summary_of(const Report& full) {
  return {full.iterations,
          full.residual,
          full.normal_residual.value_or(0),
          literal_name(full.reason),
          literal_name(full.method),
          literal_name(full.preconditioner)};
}

}  // namespace
}  // namespace treadle::c

int treadle_solver_create(const treadle_sparse* a, const treadle_solver_options* options,
                          treadle_solver** solver) {
  return c::create("solver", solver, a,
                   [=] { return c::translated(options ? *options : treadle_solver_options{}); });
}

int treadle_solver_solve(const treadle_solver* solver, const void* b, const void* x0, void* x,
                         treadle_report* report) {
  return treadle_solver_solve_with(solver, nullptr, b, x0, x, report);
}

int treadle_solver_solve_with(const treadle_solver* solver, const treadle_solve_options* options,
                              const void* b, const void* x0, void* x, treadle_report* report) {
  return c::use("solver", solver, [&]<Scalar T>(const Solver<T>& held) -> int {
    const treadle_solve_options how = c::sized(options);
    const bool plain = how.operation == TREADLE_PLAIN;
    const Report full = c::solve_from(
        held, how, c::vector_at<const T>("b", b, plain ? solver->rows : solver->cols),
        static_cast<const T*>(x0), c::vector_at<T>("x", x, plain ? solver->cols : solver->rows));
    if (report) *report = c::summary_of(full);
    return full.converged ? TREADLE_DONE : c::conclude(TREADLE_NOT_SOLVED, full.message.c_str());
  });
}

int treadle_solver_update(treadle_solver* solver, const treadle_sparse* a) {
  return c::update("solver", solver, a);
}

void treadle_solver_destroy(treadle_solver* solver) {
  delete solver;
}
