#include "cuda/executor.hpp"

#include <memory>
#include <string>
#include <vector>

#include <treadle/core/error.hpp>

#include "cuda/operators.cuh"
#include "solve/executor_on.hpp"

namespace treadle::detail::gpu {
namespace {

template <class Row, class Id>
void check_runs_here(const std::vector<Row>& rows, Id id) {
  std::string others;
  for (const Row& row : rows) {
    if (row.traits.id == id) return;
    others.append(others.empty() ? "" : ", ").append(row.traits.name);
  }
  throw Error(std::string(name(id)) + " does not run on a GPU; these do: " + others);
}

}  // namespace

template <DeviceScalar T>
AnyExecutor<T> device_executor(std::int64_t size, Method method, Preconditioner preconditioner,
                               const Team& team, const Stream& stream) {
  const auto tables =
      std::make_shared<const Tables<Device, T>>(tables_for_any_backend<Device, T>());
  check_runs_here(tables->methods, method);
  check_runs_here(tables->preconditioners, preconditioner);
  return std::make_unique<ExecutorOn<Device, T>>(IndexMap(size), IndexMap(size),
                                                 Device{team, &stream}, tables);
}

#define TREADLE_INSTANTIATE(T)                                                               \
  template AnyExecutor<T> device_executor(std::int64_t, Method, Preconditioner, const Team&, \
                                          const Stream&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail::gpu
