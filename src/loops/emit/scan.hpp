// A running total in two passes over blocks: reduce, then scan. OpenMP's own `scan` is of no use:
// Clang drops the starting total, and keeps a copy of all the totals on the stack.
#pragma once

#include <optional>

#include "loops/emit/scope.hpp"

namespace treadle::loops {

/// The line that begins each scan.
inline constexpr const char* kScanComment =
    "/* A scan: the total of each block, then its elements. */";

/// Of the loop that `scope` has entered, or nothing if its body is more than a list of statements.
/// If `is_reversed`, one thread takes the blocks from the last to the first.
std::optional<Lines> print_scan(Scope scope, const Counting& counting, isl::ast_node body,
                                bool is_reversed);

}  // namespace treadle::loops
