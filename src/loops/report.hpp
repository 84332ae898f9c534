// What the analysis finds, as plain values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "loops/c/source.hpp"

namespace treadle::loops {

struct Remark {
  Place place;
  std::string text;
  std::string function;
  bool has_threads = false;  ///< of a nest that is rewritten
};

struct StatementNote {
  std::string name;
  Place place;
  std::string text;
  std::vector<std::string> loops;
};

struct DependenceNote {
  std::string kind;  ///< flow, anti or output
  std::string source;
  std::string sink;
  std::string array;
  /// Later minus earlier, in each shared loop: a number, or one of + - 0+ 0- *.
  std::vector<std::string> distance;

  auto operator<=>(const DependenceNote&) const = default;
};

struct LoopNote {
  std::string name;
  Place place;
  int depth = 0;
  std::vector<std::string> statements;
  std::string verdict;  ///< parallel, reduction, scan or sequential
  std::string reason;   ///< or, if it is parallel, any condition
};

/// Such as `S1` and `i + j = c`, or `b` and `r + s = c + 1`.
struct Equation {
  std::string subject;
  std::string text;
};

/// What part c of a partition runs and owns.
struct Split {
  std::vector<Equation> iterations;
  std::vector<Equation> elements;  ///< lacks the arrays whose parts are no lines or planes
};

/// Statements that share no element with any others. Every combination of their splits is one too.
struct Partition {
  std::vector<std::string> statements;
  std::vector<Split> splits;
};

struct NestNote {
  std::string function;
  Place place;
  std::vector<StatementNote> statements;
  std::vector<std::string> private_variables;
  std::vector<DependenceNote> dependences;
  std::vector<LoopNote> loops;
  std::vector<Partition> partitions;
  /// If some statements have no split: the arrays that are only read, if copies of them give one.
  std::vector<std::string> to_replicate;
  std::vector<std::string> checks;       ///< in C; the analysis holds where they do
  std::vector<std::string> inspections;  ///< in words, what a pass over the data must show too
};

struct Explanation {
  std::vector<NestNote> nests;
  std::vector<Remark> refusals;
  std::vector<std::string> headers;  ///< all that the file includes
};

/// A corner of the iteration space of the two outermost loops.
struct Diagram {
  struct Dot {
    std::int64_t row = 0;
    std::int64_t column = 0;
    int layer = 0;
    int wave = 0;  ///< the earliest step at which it can run
  };
  struct Arrow {
    int from = 0;
    int to = 0;
    std::string kind;
  };

  std::string function;
  std::string sizes;        ///< such as "n = 6"
  std::string row_counter;  ///< empty for a single loop
  std::string column_counter;
  std::vector<std::string> layers;  ///< the statements of each inner loop, or of none
  std::vector<Dot> dots;
  std::vector<Arrow> arrows;  ///< without those that others imply
};

struct Rewriting {
  std::string text;
  std::vector<Remark> outcomes;  ///< one a nest
  std::vector<Remark> refusals;
  std::vector<std::string> headers;  ///< all that the file includes
};

struct Verification {
  std::vector<Remark> agreements;
  std::vector<Remark> failures;
  std::vector<Remark> unchanged;  ///< for which there was nothing to run
  std::vector<Remark> refusals;
};

}  // namespace treadle::loops
