// Expressions as C text again, for code that has no text of its own where it is needed.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "loops/c/syntax.hpp"

namespace treadle::loops {

/// The text of a part, or nothing to have it spelled as it is.
using Substitution = std::function<std::optional<std::string>(const Syntax&)>;

/// Throws a Refusal at what it cannot write. `substitute` is asked about each part, but not about
/// `code` itself.
std::string spelling_of(const Syntax& code, const Substitution& substitute);

/// Throws a Refusal if it has no name that code may use.
std::string spelling_of(const Type& type, const Syntax& at);

/// In parentheses, unless it is one name or number.
std::string as_operand(const std::string& text);

}  // namespace treadle::loops
