// A new order for the instances of a nest, as a tree of loops.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "loops/analysis/dependences.hpp"
#include "loops/model/selections.hpp"

namespace treadle::loops {

/// A variable, or part of an array, that iterations update in any order.
struct Reduction {
  std::string op;
  int array = 0;
  std::string item;         ///< as an OpenMP clause names it; empty if none can
  bool has_copies = false;  ///< on the heap, one for each thread, in place of such a clause
};

/// What stands between a loop and running its iterations at once.
struct Freedom {
  bool is_total() const {
    return obstacles.empty() && !reduces() && scan == kNone && scratch.empty() && stretched.empty();
  }
  bool allows_threads() const;
  bool reduces() const { return !reductions.empty() || !contests.empty(); }

  Dependences obstacles;
  std::vector<Reduction> reductions;
  std::vector<Contest> contests;
  std::vector<int> scratch;  ///< arrays of which each thread needs a copy
  /// Arrays of which each iteration may keep to a stretch of its own, as an inspector must show.
  std::vector<int> stretched;
  int scan = kNone;           ///< the statement that keeps a running total
  std::vector<int> previous;  ///< its accesses of the total so far, if that is an element
};

/// For each loop of a perfect nest around one statement, of which any order is legal.
struct Unrolling {
  int copies = 1;  ///< that are jammed into the innermost loop
  /// For each access, whether this loop changes its element. Empty unless the statement's target
  /// can be kept in a register.
  std::vector<bool> moves;
};

struct Loop {
  std::string name;
  Position position;
  bool is_downward = false;  ///< its counter is written as minus the position

  /// Of a wavefront: the positions that its own is the sum of. None may reverse a dependence.
  std::vector<Position> summands;
  bool ends_tiling = false;  ///< each iteration is one of the planner's tiles

  bool may_have_threads = true;  ///< false inside a tile
  bool is_threaded = false;
  std::string distribution;          ///< the argument of OpenMP's `schedule`
  bool is_balanced = false;          ///< by dealing out chunks to whichever thread is idle
  std::vector<isl::pw_aff> extents;  ///< threads start only if their product is large
  bool is_repeated = false;  ///< by a serial loop, so that a small job has a copy without threads
  bool is_vector = false;
  std::string rotated_by;  ///< an enclosing loop
  Unrolling unrolling;
  Freedom freedom;  ///< filled in by `settle`
};

struct Node {
  enum class Kind : std::uint8_t { block, side_by_side, loop, statement };

  static Node statement(int index, const isl::set& instances) {
    return {Kind::statement, {}, {}, {{index, instances}}};
  }
  static Node around(Loop loop, std::vector<Node> body) {
    return {Kind::loop, std::move(loop), std::move(body)};
  }

  bool is_loop() const { return kind == Kind::loop; }
  /// All that run inside it.
  Instances instances() const;
  void for_each_loop(const std::function<void(const Node&)>& visit) const;

  Kind kind = Kind::block;
  Loop loop;
  std::vector<Node> body;
  Instances own;            ///< of a statement
  std::vector<int> locals;  ///< the private arrays that are declared in its body; see `settle`
};
using Nodes = std::vector<Node>;

/// In the order of the text, inside the `depth` loops that the instances share.
Nodes source_nodes(const Nest& nest, const Instances& instances, int depth);
Node source_schedule(const Nest& nest);

/// A loop over `position`, named after the counter that it follows most closely.
Loop loop_over(const Nest& nest, Position position);
/// The loop over the tiles of `loop`.
Loop tiles_of(const Loop& loop, std::int64_t size);
/// From the instances of `statement` to its iterations of `loops`.
isl::multi_aff iterations_of(const Nest& nest, int statement, const std::vector<Position>& loops);

}  // namespace treadle::loops
