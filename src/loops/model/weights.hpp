// Estimates the work of one instance of a statement, which may have loops and calls of its own.
#pragma once

#include <vector>

#include "loops/model/nest.hpp"

namespace treadle::loops {

class Weights {
 public:
  /// Of a loop with these values of the counter at `depth`. It starts wherever `where` says.
  void enter(const isl::set& iterations, const isl::set& where, int depth);
  /// Of one whose iterations data decide.
  void enter(const Syntax& loop, isl::ctx ctx);
  void leave() { open_.pop_back(); }
  void note_uneven() { is_uneven_ = true; }

  void give_to(Statement& statement) const;

 private:
  void enter(const isl::pw_aff& length);

  std::vector<isl::pw_aff> open_;
  std::vector<isl::pw_aff> heaviest_;
  bool is_uneven_ = false;
};

}  // namespace treadle::loops
