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
  /// Of a share of the iterations, which run in their order on one thread.
  Lines around_share(const Lines& lines) const;

 private:
  /// The variables for the iterations that have stored.
  struct Times {
    std::string is_later() const { return own + " > " + winner; }

    std::string winner;  // so far
    std::string own;
  };

  void add(const Contest& contest, Scope& scope, const std::string& now);
  Lines merge_by_rank(const Contest::Entry& entry, Scope& scope, const Times& times,
                      const std::string& key, Lines stores);

  Lines shared_;
  Lines own_;
  Lines merge_;
};

/// What the loop's contests need of types that macros choose.
std::vector<std::string> checks_of_keys(const Nest& nest, const Loop& loop);

}  // namespace treadle::loops
