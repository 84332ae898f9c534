#pragma once

#include <utility>
#include <vector>

#include <treadle/cuda.hpp>

#include "cuda/device.hpp"
#include "solve/systems.hpp"

namespace treadle::test {

/// Solves on the device, with the host as the oracle.
class SolvingOnDevice : public OnDevice {
 protected:
  template <class T>
  Solution<T> solve_by(cuda::Solver<T>& solver, const std::vector<T>& b) {
    const DeviceArray<T> x(std::ssize(b));
    Report report = solver.solve(stream, DeviceArray<T>(b).span(), x.span());
    return {fetched(x), std::move(report)};
  }

  /// Expects the same steps and levels, the iterations to within a tenth, and the same x.
  template <class T>
  static void expect_alike(const Solution<T>& on_device, const Solution<T>& on_host, double error) {
    const Report& report = on_device.report;
    SCOPED_TRACE(steps_of(on_host.report));
    EXPECT_EQ(steps_of(report), steps_of(on_host.report));
    EXPECT_EQ(report.choices.back().detail, on_host.report.choices.back().detail);
    EXPECT_NEAR(report.iterations, on_host.report.iterations, 0.1 * on_host.report.iterations);
    const double size = largest_difference(on_host.x, std::vector<T>(on_host.x.size()));
    EXPECT_LE(largest_difference(on_device.x, on_host.x), error * size);
    RecordProperty("iterations_" + std::to_string(comparisons++),
                   std::to_string(report.iterations) + " against " +
                       std::to_string(on_host.report.iterations));
  }

  /// The options name an rtol.
  template <class T>
  Report expect_as_on_host(const Csr<T>& a, const SolverOptions& options,
                           const SolverHints<T>& hints = {}) {
    const auto b = product(a, random_vector<T>(a.cols(), 11));
    cuda::Solver<T> solver(a, options, hints);
    const Solution<T> solution = solve_by(solver, b);
    const double rtol = options.rtol.value_or(0);
    EXPECT_LE(true_residual(a, b, solution.x), rtol) << solution.report.message;
    expect_alike(solution, solved(a, b, options, hints), std::max(100 * rtol, 1e-6));
    return solution.report;
  }

 private:
  static inline int comparisons = 0;
};

}  // namespace treadle::test
