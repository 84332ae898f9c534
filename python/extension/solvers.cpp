#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cmath>

#include <treadle/solve/solver.hpp>

#include "bindings.hpp"
#include "callbacks.hpp"
#include "core/named.hpp"
#include "shared.hpp"
#include "solve/solver_core.hpp"

namespace treadle::python {
namespace {

using namespace nb::literals;
using AnySolver = Shared<Solver>;
using Limit = std::optional<std::int64_t>;
using Tolerance = std::optional<double>;

void make_options(SolverOptions* self, std::string_view method, std::string_view preconditioner,
                  Tolerance rtol, double atol, Limit max_iterations, Limit max_memory,
                  std::optional<int> restart, std::int64_t expected_solves, int threads) {
  new (self) SolverOptions{
      .method = detail::named("method", method, methods()),
      .preconditioner = detail::named("preconditioner", preconditioner, preconditioners()),
      .rtol = rtol,
      .atol = atol,
      .max_iterations = max_iterations,
      .max_memory = max_memory,
      .restart = restart,
      .expected_solves = expected_solves,
      .threads = threads};
}

template <class Source>
void make_solver(AnySolver* self, const Source& a, const SolverOptions& options,
                 nb::handle preconditioner, nb::handle its_adjoint, const Input& near_null,
                 const Input& points, int dimensions) {
  new (self) AnySolver(a, options, [&]<Scalar T>(T) {
    return SolverHints<T>{.preconditioner = linear_map<T>(preconditioner),
                          .near_null = elements<const T>(near_null),
                          .on_factoring = Call::reach_factoring,
                          .coordinates = {elements<const double>(points), dimensions},
                          .adjoint_preconditioner = linear_map<T>(its_adjoint)};
  });
}

bool would_factor(const Sparse& a, std::int64_t solves, int threads) {
  const Call call({threads});
  return std::visit(
      [&]<Scalar T>(detail::ValueSpan<T>) {
        const Csr<T> csr = a->copy<T>(threads);
        return detail::would_factor(detail::rows_of(csr),
                                    {.expected_solves = solves, .threads = threads});
      },
      a->values);
}

nb::object fields_of(Report report) {
  const nb::handle dict(reinterpret_cast<PyObject*>(&PyDict_Type));
  nb::list choices;
  for (const Choice& step : report.choices) {
    choices.append(dict("method"_a = name(step.method),
                        "preconditioner"_a = name(step.preconditioner), "skipped"_a = step.skipped,
                        "reason"_a = name(step.reason), "iterations"_a = step.iterations,
                        "residual"_a = step.residual, "why"_a = step.why, "detail"_a = step.detail,
                        "seconds"_a = step.seconds));
  }
  const nb::object inertia =
      report.inertia
          ? nb::make_tuple(report.inertia->positive, report.inertia->negative, report.inertia->zero)
          : nb::object(nb::none());
  return dict("converged"_a = report.converged, "reason"_a = name(report.reason),
              "iterations"_a = report.iterations, "residual"_a = report.residual,
              "normal_residual"_a = report.normal_residual,
              "backward_error"_a = report.backward_error,
              "error_estimate"_a = report.error_estimate,
              "history"_a = to_python(std::move(report.history)), "method"_a = name(report.method),
              "preconditioner"_a = name(report.preconditioner), "findings"_a = report.findings,
              "choices"_a = choices, "inertia"_a = inertia, "message"_a = report.message,
              "rank_deficient"_a = report.rank_deficient);
}

/// `goes_on` is None, or gets the iterations and the residual. `aim` is only for the progress bar.
nb::list solve(const AnySolver& self, const Input& b, const Output& x, bool x_is_guess,
               int operation, Tolerance rtol, Tolerance atol, double aim, nb::handle goes_on) {
  const auto look_in = [&](const SolveProgress& now) {
    Call::reach({"solving", std::log(now.residual) / std::log(aim), now.iterations, now.residual});
    detail::Supervision::checkpoint();
    bool wanted = true;
    if (!goes_on.is_none())
      Call::call_back([&] { wanted = nb::cast<bool>(goes_on(now.iterations, now.residual)); });
    return wanted;
  };
  std::vector<Report> reports = self.use([&]<Scalar T>(const Solver<T>& solver) {
    return solver.solve_block(elements<const T>(b), elements<T>(x), vectors_in(b),
                              static_cast<Operation>(operation), {x_is_guess, look_in, rtol, atol});
  });
  nb::list columns;
  for (Report& report : reports) columns.append(fields_of(std::move(report)));
  return columns;
}

void precondition(const AnySolver& self, const Input& r, const Output& z) {
  const std::int64_t vectors = vectors_in(r);
  self.use([&]<Scalar T>(const Solver<T>& solver) {
    for (std::int64_t j = 0; j < vectors; ++j) {
      const auto column = [&](auto all) {
        return all.subspan(all.size() / vectors * j, all.size() / vectors);
      };
      detail::Supervision::checkpoint();
      solver.precondition(column(elements<const T>(r)), column(elements<T>(z)));
    }
  });
}

}  // namespace

void bind_solvers(nb::module_& core) {
  const nb::arg any;
  const auto or_none = nb::arg().none();
  nb::class_<SolverOptions>(core, "SolverOptions")
      .def("__init__", make_options, "method"_a, "preconditioner"_a, "rtol"_a.none(), "atol"_a,
           "max_iterations"_a.none(), "max_memory"_a.none(), "restart"_a.none(),
           "expected_solves"_a, "threads"_a);
  nb::class_<Operator>(core, "Operator")
      .def(nb::init<std::int64_t, std::int64_t, nb::handle, nb::handle, Input>(), any, any, any,
           or_none, any);
  nb::class_<AnySolver>(core, "Solver")
      .def("__init__", make_solver<Sparse>, any, any, or_none, or_none, any, any, any)
      .def("__init__", make_solver<Operator>, any, any, or_none, or_none, any, any, any)
      .def("solve", solve, any, any, any, any, or_none, or_none, any, or_none)
      .def("precondition", precondition)
      .def("matrix", &AnySolver::matrix)
      .def("update", &AnySolver::update);
  core.def("would_factor", would_factor);
}

}  // namespace treadle::python
