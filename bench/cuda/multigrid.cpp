#include <fmt/core.h>

#include <cmath>
#include <random>
#include <stdexcept>
#include <vector>

#include <treadle/cuda.hpp>

#include "cuda/contest.hpp"

namespace bench {
namespace {

constexpr treadle::SolverOptions kOptions{
    .method = treadle::Method::cg, .preconditioner = treadle::Preconditioner::amg, .rtol = 1e-8};

void check_residual(const treadle::Csr<double>& a, std::span<const double> b,
                    std::span<const double> x) {
  double r_r = 0;
  double b_b = 0;
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    double r = b[i];
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k)
      r -= a.values()[k] * x[a.columns()[k]];
    r_r += r * r;
    b_b += b[i] * b[i];
  }
  // The sums here round differently from the solver's.
  if (const double residual = std::sqrt(r_r / b_b); !(residual <= 1.01 * kOptions.rtol.value_or(0)))
    throw std::runtime_error(fmt::format("multigrid left a residual of {}", residual));
}

}  // namespace

Duel race_multigrid(const treadle::Csr<double>& a) {
  std::vector<double> b(a.rows());
  std::mt19937 random(1);
  for (double& value : b) value = std::normal_distribution()(random);
  std::vector<double> x(a.rows());
  const DeviceArray<double> device_b(b);
  const DeviceArray<double> device_x(a.rows());
  const treadle::Solver<double> on_host(a, kOptions);
  treadle::cuda::Solver<double> on_device(a, kOptions);

  // The first solves also take their work vectors.
  const std::int64_t hosts = on_host.solve(b, x).iterations;
  const std::int64_t devices =
      on_device.solve(kStream, device_b.span(), device_x.span()).iterations;
  if (10 * std::abs(devices - hosts) > hosts)
    throw std::runtime_error(fmt::format("multigrid took {} iterations, not {}", devices, hosts));

  const auto device_turn = [&] {
    const double seconds =
        seconds_of([&] { on_device.solve(kStream, device_b.span(), device_x.span()); });
    device_x.copy_to(kStream, x.data());
    check_residual(a, b, x);
    return seconds / static_cast<double>(devices);
  };
  const auto host_turn = [&] {
    const double seconds = seconds_of([&] { on_host.solve(b, x); });
    check_residual(a, b, x);
    return seconds / static_cast<double>(hosts);
  };
  const auto seconds = race({{"device", device_turn}, {"host", host_turn}}, kRounds);
  return {seconds.at("device"), seconds.at("host"), "the processor"};
}

}  // namespace bench
