#include <treadle/solve/report.hpp>

#include "core/named.hpp"
#include "solve/traits.hpp"

namespace treadle {

std::string_view name(Method method) {
  return detail::traits_of(method).name;
}

std::string_view name(Preconditioner preconditioner) {
  return detail::traits_of(preconditioner).name;
}

std::string_view name(Reason reason) {
  return detail::name_among("reason", reason,
                            {"converged", "max-iterations", "stagnation", "indefinite", "singular",
                             "overflow", "stopped", "breakdown", "too-slow", "out-of-memory"});
}

}  // namespace treadle
