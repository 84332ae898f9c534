// The linker sends the product's clock and its local products here, so that a simulated run need
// not depend on the host. simulator.py lists the same symbols.
#include <mpi.h>
#include <simgrid/actor.h>
#include <xbt/config.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "sparse/matrix_access.hpp"

namespace bench {

template <class T>
using Multiply = void(const treadle::Matrix<T>&, std::span<const T>, std::span<T>,
                      const treadle::MultiplyOptions<T>&);

/// Whether SimGrid charges all arithmetic the time that it takes here.
bool is_timed() {
  static const bool timed = sg_cfg_get_boolean("smpi/simulate-computation") != 0;
  return timed;
}

// A simulated host's speed counts the format planner's cycles.
#define BENCH_CHARGE_PRODUCTS(T, symbol)                                                        \
  extern "C" Multiply<T> __real_##symbol;                                                       \
  extern "C" void __wrap_##symbol(const treadle::Matrix<T>& a, std::span<const T> x,            \
                                  std::span<T> y, const treadle::MultiplyOptions<T>& options) { \
    __real_##symbol(a, x, y, options);                                                          \
    if (!is_timed()) smpi_execute_flops(treadle::detail::MatrixAccess<T>::cycles(a));           \
  }
BENCH_CHARGE_PRODUCTS(
    double,
    _ZNK7treadle6MatrixIdE8multiplyESt4spanIKdLm18446744073709551615EES2_IdLm18446744073709551615EERKNS_15MultiplyOptionsIdEE)
BENCH_CHARGE_PRODUCTS(
    float,
    _ZNK7treadle6MatrixIfE8multiplyESt4spanIKfLm18446744073709551615EES2_IfLm18446744073709551615EERKNS_15MultiplyOptionsIfEE)

/// steady_clock::now. A loop that does nothing but read it must end too, so each further reading
/// takes a hundredth of the time that the loop has had.
extern "C" std::chrono::steady_clock::time_point __wrap__ZNSt6chrono3_V212steady_clock3nowEv() {
  // smpirun gives each rank its own static variables.
  static double first = 0;
  static double last = -1;
  if (MPI_Wtime() == last && !is_timed()) {
    sg_actor_sleep_for(std::max(1e-9, (last - first) / 100));
  } else {
    first = MPI_Wtime();
  }
  last = MPI_Wtime();
  return std::chrono::steady_clock::time_point(std::chrono::nanoseconds(std::llround(1e9 * last)));
}

}  // namespace bench

// SimGrid leaves a rank's stopwatch running while it waits for a duplicate, and so would charge it
// the arithmetic of all the others.
int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* made) {
  smpi_bench_end();
  const int status = PMPI_Comm_dup(comm, made);
  smpi_bench_begin();
  return status;
}
