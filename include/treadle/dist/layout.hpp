// How a matrix lies on ranks, and what they send each other in a product.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <treadle/core/enumerations.hpp>

namespace treadle {

/// Which rank holds each entry of a matrix.
enum class Layout : std::uint8_t {
  rows,            ///< consecutive ones, balanced by their entries
  columns,         ///< likewise
  grid,            ///< blocks, on a grid of ranks that is as square as their number allows
  graph,           ///< the rows of a part that METIS finds, for a square matrix
  cyclic_rows,     ///< dealt out one by one
  cyclic_columns,  ///< likewise
  cyclic_grid,     ///< on the same grid, with x and y dealt out
};

/// How ranks share the work of a product. All but the first need a matrix held by columns.
enum class Exchange : std::uint8_t {
  neighbours,  ///< only the entries that the pattern needs, during the work that needs none
  overlapped,  ///< whole segments of y, each sent while the next is computed
  // The rest sum the whole of y on every rank, in log2(ranks) rounds.
  synchronous,  ///< in each, all send and then receive
  alternating,  ///< half send first, and half receive first
  ring,         ///< each sends once it has received
  allreduce,    ///< as MPI_Allreduce sees fit
};

/// The enumerator as the command line spells it.
std::string_view name(Layout layout);
std::string_view name(Exchange exchange);

/// Every enumerator, in order.
std::span<const Layout> layouts();
std::span<const Exchange> exchanges();

/// Throws Error unless the exchange serves a matrix in that layout.
void check_exchange(Layout layout, Exchange exchange);

}  // namespace treadle
