// The clauses of OpenMP's pragmas. Each begins with a space, or is empty.
#pragma once

#include <string>

#include "loops/emit/scope.hpp"

namespace treadle::loops {

std::string reduction_clauses(const Loop& loop);
/// For the scratch variables that fit a thread's stack.
std::string private_clauses(const Nest& nest, const Loop& loop);
std::string schedule_clause(const Loop& loop);
/// The same, but a balanced loop gets its chunks.
std::string schedule_clause(const Loop& loop, const Counting& counting);
/// A whole pragma, for a loop in a team that has started already.
std::string shared_loop_pragma(const Nest& nest, const Loop& loop, const Counting& counting);
/// Keeps a small job on the calling thread, unless the loop has a serial copy for that.
std::string if_clause(const Scope& scope, const Loop& loop);

/// The words of `text` that OpenMP reserves in the pragmas of the new code, and that are macros.
Names macros_of_openmp_words(const Nest& nest, std::string_view text);

}  // namespace treadle::loops
