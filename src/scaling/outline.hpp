// What the model of a solve knows of a hierarchy: the sizes of its levels, and what cutting them
// into parts would lay open.
#pragma once

#include <functional>
#include <vector>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// A level in parts. The first three are of the part that has the most.
struct Cut {
  double halo = 0;
  double neighbours = 0;
  double entries = 0;
  double all_cut_entries = 0;
};

/// A compact set of m rows has factor m^exponent others beside it.
struct Surface {
  double factor = 1;
  double exponent = 1;
};

struct LevelOutline {
  double rows = 0;
  double entries = 0;
  double value_bytes = 0;
  Surface surface;
  /// Into runs of consecutive rows. It is null for a level that does not exist.
  std::function<Cut(int parts)> in_runs = nullptr;

  Cut in_compact_parts(int parts) const;
};

/// It keeps a copy of the pattern, which must be square.
LevelOutline outline_of(const Pattern& a, int value_bytes);

/// The levels of a matrix of the same kind with so many rows. The last keeps about its size.
std::vector<LevelOutline> resized(std::vector<LevelOutline> levels, double rows);

}  // namespace treadle::detail
