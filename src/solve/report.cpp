#include <treadle/solve/report.hpp>

#include <fmt/core.h>

#include <treadle/core/error.hpp>

#include "solve/choices.hpp"

namespace treadle {

std::string_view name(Method method) {
  switch (method) {
    case Method::automatic:
      return "auto";
    case Method::cg:
      return "cg";
    case Method::minres:
      return "minres";
    case Method::gmres:
      return "gmres";
    case Method::fgmres:
      return "fgmres";
    case Method::bicgstab:
      return "bicgstab";
    case Method::lsmr:
      return "lsmr";
    case Method::lu:
      return "lu";
    case Method::cholesky:
      return "cholesky";
    case Method::pipelined_cg:
      return "pipelined-cg";
    case Method::qr:
      return "qr";
  }
  throw Error(fmt::format("{} is not a method", static_cast<int>(method)));
}

std::string_view name(Preconditioner preconditioner) {
  switch (preconditioner) {
    case Preconditioner::automatic:
      return "auto";
    case Preconditioner::none:
      return "none";
    case Preconditioner::jacobi:
      return "jacobi";
    case Preconditioner::block_jacobi:
      return "block-jacobi";
    case Preconditioner::chebyshev:
      return "chebyshev";
    case Preconditioner::sgs:
      return "sgs";
    case Preconditioner::ic0:
      return "ic0";
    case Preconditioner::ilu0:
      return "ilu0";
    case Preconditioner::amg:
      return "amg";
    case Preconditioner::schur:
      return "schur";
    case Preconditioner::custom:
      return "custom";
  }
  throw Error(fmt::format("{} is not a preconditioner", static_cast<int>(preconditioner)));
}

std::span<const Method> methods() {
  return detail::kMethods;
}

std::span<const Preconditioner> preconditioners() {
  return detail::kPreconditioners;
}

std::string_view name(Reason reason) {
  switch (reason) {
    case Reason::converged:
      return "converged";
    case Reason::max_iterations:
      return "max-iterations";
    case Reason::stagnation:
      return "stagnation";
    case Reason::indefinite:
      return "indefinite";
    case Reason::singular:
      return "singular";
    case Reason::overflow:
      return "overflow";
    case Reason::stopped:
      return "stopped";
    case Reason::breakdown:
      return "breakdown";
    case Reason::too_slow:
      return "too-slow";
    case Reason::out_of_memory:
      return "out-of-memory";
  }
  throw Error(fmt::format("{} is not a reason", static_cast<int>(reason)));
}

}  // namespace treadle
