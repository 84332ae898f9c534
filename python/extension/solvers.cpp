#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <treadle/solve/solver.hpp>

#include "bindings.hpp"
#include "core/named.hpp"
#include "shared.hpp"

namespace treadle::python {
namespace {

using namespace nb::literals;
using AnySolver = Shared<Solver>;
using AnyCholesky = Shared<Cholesky>;
using Limit = std::optional<std::int64_t>;

void make_solver(AnySolver* self, const Sparse& a, std::string_view method,
                 std::string_view preconditioner, std::optional<double> rtol, double atol,
                 Limit max_iterations, Limit max_memory, std::optional<int> restart,
                 std::int64_t expected_solves, const Input& near_null, const Input& points,
                 int dimensions, int threads) {
  const SolverOptions options{
      .method = detail::named("method", method, methods()),
      .preconditioner = detail::named("preconditioner", preconditioner, preconditioners()),
      .rtol = rtol,
      .atol = atol,
      .max_iterations = max_iterations,
      .max_memory = max_memory,
      .restart = restart,
      .expected_solves = expected_solves,
      .threads = threads};
  new (self) AnySolver(a, options, [&]<Scalar T>(T) {
    return SolverHints<T>{.near_null = elements<const T>(near_null),
                          .coordinates = {elements<const double>(points), dimensions}};
  });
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
              "choices"_a = choices, "inertia"_a = inertia, "message"_a = report.message);
}

nb::object solve(const AnySolver& self, const Input& b, const Output& x, bool x_is_guess) {
  const auto look_in = [](const SolveProgress&) {
    detail::Supervision::checkpoint();
    return true;
  };
  return fields_of(self.use([&]<Scalar T>(const Solver<T>& solver) {
    return solver.solve(elements<const T>(b), elements<T>(x), {x_is_guess, look_in});
  }));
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

struct NamedOrdering {
  std::string_view text;
  CholeskyOrdering ordering;

  friend std::string_view name(const NamedOrdering& choice) { return choice.text; }
};

constexpr std::array<NamedOrdering, 4> kOrderings{{{"auto", CholeskyOrdering::automatic},
                                                   {"least-fill", CholeskyOrdering::least_fill},
                                                   {"amd", CholeskyOrdering::amd},
                                                   {"metis", CholeskyOrdering::metis}}};

void make_cholesky(AnyCholesky* self, const Sparse& a, std::string_view ordering, Limit max_memory,
                   int threads) {
  new (self)
      AnyCholesky(a, CholeskyOptions{detail::named("ordering", ordering, kOrderings).ordering,
                                     max_memory, threads});
}

void substitute(const AnyCholesky& self, const Input& b, const Output& x) {
  self.use([&]<Scalar T>(const Cholesky<T>& factor) {
    factor.solve(elements<const T>(b), elements<T>(x), vectors_in(b));
  });
}

double log_determinant(const AnyCholesky& self) {
  return self.use([](const auto& factor) { return factor.log_determinant(); });
}

}  // namespace

void bind_solvers(nb::module_& core) {
  nb::class_<AnySolver>(core, "Solver")
      .def("__init__", make_solver, "a"_a, "method"_a, "preconditioner"_a, "rtol"_a.none(),
           "atol"_a, "max_iterations"_a.none(), "max_memory"_a.none(), "restart"_a.none(),
           "expected_solves"_a, "near_null"_a, "points"_a, "dimensions"_a, "threads"_a)
      .def("solve", solve)
      .def("precondition", precondition)
      .def("update", &AnySolver::update);
  nb::class_<AnyCholesky>(core, "Cholesky")
      .def("__init__", make_cholesky, "a"_a, "ordering"_a, "max_memory"_a.none(), "threads"_a)
      .def("solve", substitute)
      .def("log_determinant", log_determinant)
      .def("update", &AnyCholesky::update);
}

}  // namespace treadle::python
