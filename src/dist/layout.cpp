#include "dist/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include <treadle/core/error.hpp>

#include "core/named.hpp"

namespace treadle::detail {
namespace {

/// A multiple of the likely block sizes, so that no rank's range ends within a block.
std::int64_t unknowns_per_run(std::int64_t size, int ranks) {
  constexpr std::int64_t kLeastRunsPerRank = 32;
  for (const std::int64_t multiple : {60, 6}) {
    const std::int64_t run = std::gcd(size, multiple);
    if (size >= kLeastRunsPerRank * run * ranks) return run;
  }
  return 1;
}

/// An index weighs one, and one more for each entry of its row, its column, or in a grid both.
Partition by_entries(const EntryCounts& a, Layout layout, int ranks) {
  // The counts go through an allreduce, so they are of runs of indices.
  constexpr std::int64_t kRunsPerRank = 4096;
  const std::int64_t size = layout == Layout::columns ? a.cols : a.rows;
  const std::int64_t least_run = unknowns_per_run(size, ranks);
  const std::int64_t run = least_run * (1 + size / (least_run * kRunsPerRank * ranks));
  std::vector<double> weights = layout == Layout::columns ? a.in_cols(run) : a.in_rows(run);
  if (layout == Layout::grid)
    std::ranges::transform(weights, a.in_cols(run), weights.begin(), std::plus());
  for (double& weight : weights) weight += static_cast<double>(run);
  return Partition::balanced(size, weights, run, ranks);
}

}  // namespace

Placement placement_for(Layout layout, const EntryCounts& a, int ranks) {
  if (is_cyclic(layout))
    return {Partition::cyclic(a.cols, ranks), Partition::cyclic(a.rows, ranks)};
  if (a.rows != a.cols) {
    if (layout == Layout::graph) throw Error("the layout graph needs a square matrix");
    return {by_entries(a, Layout::columns, ranks), by_entries(a, Layout::rows, ranks)};
  }
  const Partition both = layout == Layout::graph ? Partition::listed(a.parts(ranks), ranks)
                                                 : by_entries(a, layout, ranks);
  return {both, both};
}

Grid::Grid(Layout layout, int ranks) : rows(ranks), cols(holds_columns(layout) ? ranks : 1) {
  const bool is_square = layout == Layout::grid || layout == Layout::cyclic_grid;
  for (int side = 2; is_square && side * side <= ranks; ++side) {
    if (ranks % side == 0) cols = side;
  }
  rows /= cols;
}

}  // namespace treadle::detail

namespace treadle {

std::string_view name(Layout layout) {
  return detail::name_among(
      "layout", layout,
      {"rows", "columns", "grid", "graph", "cyclic-rows", "cyclic-columns", "cyclic-grid"});
}

std::string_view name(Exchange exchange) {
  return detail::name_among(
      "exchange", exchange,
      {"neighbours", "overlapped", "synchronous", "alternating", "ring", "allreduce"});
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
