#include <treadle/solve/report.hpp>

#include <fmt/core.h>

#include <treadle/core/error.hpp>

namespace treadle {

std::string_view name(Method method) {
  switch (method) {
    case Method::automatic:
      return "auto";
    case Method::cg:
      return "cg";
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
  }
  throw Error(fmt::format("{} is not a preconditioner", static_cast<int>(preconditioner)));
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
  }
  throw Error(fmt::format("{} is not a reason", static_cast<int>(reason)));
}

}  // namespace treadle
