// What a user may ask for by name.
#pragma once

#include <array>

#include <treadle/solve/report.hpp>

namespace treadle::detail {

inline constexpr auto kMethods = [] {
  using enum Method;
  return std::array{automatic, cg,   pipelined_cg, minres, gmres, fgmres,
                    bicgstab,  lsmr, cholesky,     lu,     qr};
}();

inline constexpr auto kPreconditioners = [] {
  using enum Preconditioner;
  return std::array{automatic, none, jacobi, block_jacobi, chebyshev, sgs, ic0, ilu0, amg, schur};
}();

}  // namespace treadle::detail
