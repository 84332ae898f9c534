#pragma once

#include <optional>

namespace treadle::cli {

/// At least the number of this job's ranks that still run on this node: the children of the
/// launcher's daemon. Nothing if that is out of sight, as from a container.
std::optional<int> living_node_ranks();

}  // namespace treadle::cli
