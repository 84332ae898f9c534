// Whether the iterations of a loop may run at once: freely, as a reduction, or as a scan.
#pragma once

#include "loops/schedule/schedule.hpp"

namespace treadle::loops {

/// A nest, what binds it, and what the user allows.
struct Problem {
  Problem(const Nest& model, bool may_reassociate);

  const Nest& nest;
  bool reassociate;
  Dependences conflicts;
  Dependences dependences;  ///< the conflicts between the same copies
};

/// A place in a schedule.
struct Level {
  /// Inside one iteration of a loop here.
  Level inside(const Loop& loop) const;
  Level among(const Instances& instances) const;

  std::vector<Position> outer;
  Dependences dependences;  ///< those that no outer loop carries
};

/// Whether it carries no dependence at all.
bool is_free(const Loop& loop, const Level& level);

/// `level` holds only the dependences among the instances of `loop`.
Freedom freedom_of(const Problem& problem, const Node& loop, const Level& level);

}  // namespace treadle::loops
