// The tables, for the host.
#include <memory>

#include "solve/executor_on.hpp"

namespace treadle::detail {

template <Scalar T>
AnyExecutor<T> host_executor(const IndexMap& rows, const IndexMap& columns, const Team& team) {
  return std::make_unique<ExecutorOn<Host, T>>(rows, columns, Host{team});
}

template <Scalar T>
FactorizationFactory<T> factorization_of(Method method) {
  return row_of(method_table<Host, T>(), method).factorization;
}

// Traits are the same for every back end and scalar type.

const MethodTraits& traits_of(Method method) {
  return row_of(method_table<Host, double>(), method).traits;
}

const PrecondTraits& traits_of(Preconditioner preconditioner) {
  return row_of(precond_table<Host, double>(), preconditioner).traits;
}

TREADLE_INSTANTIATE_FUNCTION(host_executor);
TREADLE_INSTANTIATE_FUNCTION(factorization_of);

}  // namespace treadle::detail

namespace treadle {

std::span<const Method> methods() {
  static const std::vector all = [] {
    std::vector<Method> ids;
    for (const auto& row : detail::method_table<detail::Host, double>())
      ids.push_back(row.traits.id);
    return ids;
  }();
  return all;
}

std::span<const Preconditioner> preconditioners() {
  static const std::vector all = [] {
    std::vector<Preconditioner> ids;
    for (const auto& row : detail::precond_table<detail::Host, double>())
      ids.push_back(row.traits.id);
    std::erase(ids, Preconditioner::custom);  // it comes with the hints
    return ids;
  }();
  return all;
}

}  // namespace treadle
