#include <treadle/solve/report.hpp>

#include <array>
#include <cstddef>
#include <string_view>

#include <fmt/core.h>

#include <treadle/core/error.hpp>

#include "solve/traits.hpp"

namespace treadle {

std::string_view name(Method method) {
  return detail::traits_of(method).name;
}

std::string_view name(Preconditioner preconditioner) {
  return detail::traits_of(preconditioner).name;
}

std::string_view name(Reason reason) {
  constexpr std::array kNames{"converged", "max-iterations", "stagnation", "indefinite",
                              "singular",  "overflow",       "stopped",    "breakdown",
                              "too-slow",  "out-of-memory"};
  const auto index = static_cast<std::size_t>(reason);
  if (index >= kNames.size()) throw Error(fmt::format("{} is not a reason", index));
  return kNames[index];
}

}  // namespace treadle
