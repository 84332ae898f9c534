#include "cuda/executor.hpp"

#include <memory>
#include <span>
#include <string>

#include <treadle/core/error.hpp>

#include "cuda/operators.cuh"
#include "solve/executor_on.hpp"

namespace treadle::detail::gpu {
namespace {

template <class Row, class Id, class Code>
void check_runs_here(std::span<const Row> table, Id id, Code Row::* code) {
  if (id == Id::automatic || row_of(table, id).*code) return;
  std::string others;
  for (const Row& row : table) {
    if (row.*code) others.append(others.empty() ? "" : ", ").append(row.traits.name);
  }
  throw Error(std::string(name(id)) + " does not run on a GPU; these do: " + others);
}

}  // namespace

template <DeviceScalar T>
AnyExecutor<T> device_executor(std::int64_t size, Method method, Preconditioner preconditioner,
                               const Team& team, const Stream& stream) {
  check_runs_here(method_table<Device, T>(), method, &MethodRow<Device, T>::run);
  check_runs_here(precond_table<Device, T>(), preconditioner, &PrecondRow<Device, T>::make);
  return std::make_unique<ExecutorOn<Device, T>>(IndexMap(size), IndexMap(size),
                                                 Device{team, &stream});
}

#define TREADLE_INSTANTIATE(T)                                                               \
  template AnyExecutor<T> device_executor(std::int64_t, Method, Preconditioner, const Team&, \
                                          const Stream&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail::gpu
