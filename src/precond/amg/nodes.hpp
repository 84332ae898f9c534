// The finest level as multigrid wants it: node by node, with neighbours near each other, and with
// the vectors that the coarser levels must hold.
#pragma once

#include <optional>

#include "dist/migration.hpp"
#include "precond/amg/tentative.hpp"
#include "precond/precond.hpp"

namespace treadle::detail {

template <Scalar W>
struct FineNodes {
  Buffer<std::int32_t> order;  ///< the caller's row for each of the level's; empty if they are one
  NearNull<W> near_null;       ///< in the level's numbering
  bool has_rigid_motions = false;
};

/// Whether they are the points of a solid, for a matrix with such columns. Collective.
bool yield_rigid_motions(const Coordinates& coordinates, const IndexMap& map);

/// Unless `may_copy`, the caller's numbering is kept whatever it is.
template <Scalar T>
FineNodes<Wide<T>> arrange_nodes(const Pattern& a, const PrecondOptions<T>& options, bool may_copy);

/// The same on several ranks, where rows move by a `Migration` and not by an `order`. Collective.
template <Scalar W>
struct SharedNodes {
  FineNodes<W> nodes;
  std::optional<Migration> migration;
};

template <Scalar T>
SharedNodes<Wide<T>> arrange_nodes_on_ranks(const DistCsr<T>& a, const PrecondOptions<T>& options,
                                            const Team& team);

}  // namespace treadle::detail
