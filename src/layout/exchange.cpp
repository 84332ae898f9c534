#include <treadle/dist/layout.hpp>

#include <array>

#include <fmt/core.h>

#include <treadle/core/error.hpp>

#include "layout/layout.hpp"

namespace treadle {

std::string_view name(Layout layout) {
  constexpr std::array kNames{"rows",        "columns",        "grid",       "graph",
                              "cyclic-rows", "cyclic-columns", "cyclic-grid"};
  const auto index = static_cast<std::size_t>(layout);
  if (index >= kNames.size()) throw Error("no such layout");
  return kNames[index];
}

std::string_view name(Exchange exchange) {
  constexpr std::array kNames{"neighbours",  "overlapped", "synchronous",
                              "alternating", "ring",       "allreduce"};
  const auto index = static_cast<std::size_t>(exchange);
  if (index >= kNames.size()) throw Error("no such exchange");
  return kNames[index];
}

std::span<const Layout> layouts() {
  using enum Layout;
  static constexpr std::array kAll{rows,        columns,        grid,       graph,
                                   cyclic_rows, cyclic_columns, cyclic_grid};
  return kAll;
}

std::span<const Exchange> exchanges() {
  using enum Exchange;
  static constexpr std::array kAll{neighbours,  overlapped, synchronous,
                                   alternating, ring,       allreduce};
  return kAll;
}

void check_exchange(Layout layout, Exchange exchange) {
  const std::string_view named = name(exchange);
  if (detail::serves(exchange, layout)) return;
  throw Error(fmt::format("the exchange {} needs a matrix that is held by columns", named));
}

}  // namespace treadle
