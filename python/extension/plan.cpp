#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <treadle/io/machine_file.hpp>
#include <treadle/model/planner.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"

namespace treadle::python {
namespace {

template <Scalar T>
std::vector<Prediction> predict_as(const Sparse& a, const Machine& machine,
                                   const PlanOptions& options) {
  return predict_products(a->copy<T>(options.threads), machine, options);
}

/// The predictions, and the position of the best.
nb::object plan(const Sparse& a, int ranks, const std::optional<std::filesystem::path>& machine,
                int threads) {
  const PlanOptions options{.max_ranks = ranks, .threads = threads, .progress = [](double) {
                              detail::Supervision::checkpoint();
                            }};
  const auto predict = std::holds_alternative<detail::ValueSpan<double>>(a->values)
                           ? predict_as<double>
                           : predict_as<std::complex<double>>;
  const std::vector<Prediction> predictions = [&] {
    const ForkGuard guard;
    const Call call({threads});
    return predict(a, machine && !machine->empty() ? read_machine(*machine) : Machine(), options);
  }();
  nb::list rows;
  for (const Prediction& each : predictions) {
    rows.append(nb::make_tuple(name(each.layout), name(each.exchange), each.ranks, each.volume,
                               each.messages, each.imbalance, each.seconds));
  }
  return nb::make_tuple(rows, &best_of(predictions) - predictions.data());
}

}  // namespace

void bind_plan(nb::module_& core) {
  core.def("plan", plan, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace treadle::python
