// What the model takes from macros and declarations, which a later compilation may change.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "loops/c/syntax.hpp"

namespace treadle::loops {

struct Premises {
  std::vector<const Macro*> macros;  ///< must still have this definition
  Names floating_types;              ///< may become any other floating type
  Names conditions;                  ///< for an #if; all must hold
  /// Whether the name that Clang has for a type may be wrong for it, there or then.
  bool has_open_types = false;
};

/// What the new code has built in, and so may not change. Each includes those before it.
enum class BuiltIn : std::uint8_t { nothing, floating_point, sizes };

/// Of the code in `span`. Throws a Refusal at what cannot be checked there.
Premises premises_of(const TranslationUnit& unit, const Function& function, Span span,
                     BuiltIn built_in);

/// The words of that code, and of the declarations and macros that it rests on.
Names words_behind(const TranslationUnit& unit, const Function& function, Span span);

}  // namespace treadle::loops
