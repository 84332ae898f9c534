// Better places for the rows of a square matrix on several ranks. Each call is collective, and
// gives nothing if the rows are as well off where they are. Afterwards the unknowns of each node
// are consecutive rows of one rank.
#pragma once

#include <optional>

#include "dist/migration.hpp"
#include "sparse/csr/node_layout.hpp"

namespace treadle::detail {

/// Merges consecutive ranks where the messages of a product would outweigh its work, and so that at
/// most `most_ranks` have rows. The nodes must be whole already.
std::optional<Migration> gathering(const Pattern& a, const IndexMap& columns, int most_ranks,
                                   const Team& team);

/// For a numbering that cuts many edges, lies unevenly on the ranks or is scattered within them.
/// The root partitions only a graph of cells (see cells.hpp).
std::optional<Migration> repartition(const Pattern& a, const IndexMap& columns,
                                     const NodeLayout& layout, const Team& team);

}  // namespace treadle::detail
