// Cuts the graph of a square matrix into small connected cells, whatever ranks hold their rows.
//
// Rows that a hash picks become seeds, and in each round a row joins the cell of a neighbour. So
// the cells are those of a Voronoi diagram. Ever more seeds are sown, which bounds the rounds.
#pragma once

#include "comm/index_map.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct GrownCells {
  IndexMap map;                  ///< of the cells, each of which belongs to the rank of its seed
  Buffer<std::int64_t> of_rows;  ///< by their global numbers
  Buffer<std::uint8_t> rounds;   ///< in which each row has joined its cell
};

/// Collective, on several ranks. Most cells have about `size` rows.
GrownCells grow_cells(const Pattern& a, const IndexMap& columns, std::int64_t size,
                      const Team& team);

}  // namespace treadle::detail
