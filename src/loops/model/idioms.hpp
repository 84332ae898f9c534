// The shapes of code that updates and selections have in common.
#pragma once

#include <functional>

#include "loops/c/syntax.hpp"

namespace treadle::loops {

/// Without the braces around it, if it is just one.
const Syntax& only_statement(const Syntax& code);

/// The `b` of `a && b`, on which nothing else in the test depends.
const Syntax& last_conjunct(const Syntax& test);

/// Whether it is a `<`, `<=`, `>` or `>=`.
bool is_ordering(const Syntax& code);

bool changes_something(const Syntax& code);

/// Offers `take` each part of `code` whose value is not used, but none inside one that it takes.
void offer_statements(const Syntax& code, const std::function<bool(const Syntax&)>& take);

}  // namespace treadle::loops
