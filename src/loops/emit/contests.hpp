// Lets each thread select among its own iterations, and then merges what they found.
#pragma once

#include <string>
#include <vector>

#include "loops/emit/scope.hpp"

namespace treadle::loops {

/// Each thread notes when it last stored. Of two, the later wins if it would pass the user's test,
/// so ties fall as in the original. Without contests, it leaves all lines as they are.
class ContestPrinter {
 public:
  /// For the loop that `scope` has entered, whose statements will then store to their own copies.
  ContestPrinter(Scope& scope, const Counting& counting);

  /// Of all the threads.
  Lines around_all(const Lines& lines) const;
  /// Of one thread, which must run its iterations in their order.
  Lines around_thread(const Lines& lines) const;
  /// The same without threads, for a share of the iterations.
  Lines around_share(const Lines& lines) const;

 private:
  void add(const Contest& contest, Scope& scope, const std::string& now);

  Lines shared_;
  Lines own_;
  Lines merge_;
};

/// What the loop's contests need of types that macros choose.
std::vector<std::string> checks_of_keys(const Nest& nest, const Loop& loop);

}  // namespace treadle::loops
