#pragma once

#include <cstdint>
#include <vector>

#include "loops/model/nest.hpp"

namespace treadle::loops {

enum class Grain : std::uint8_t {
  fine,    ///< Only what has no affine model of its own is summarised as one statement.
  coarse,  ///< The body of the outermost loop is one statement, which may have scratch arrays.
};

/// The model of consecutive statements, which are numbered from S`first_number`. Throws a Refusal.
Nest extract_nest(isl::ctx ctx, const TranslationUnit& unit, const Function& function,
                  const std::vector<const Syntax*>& code, int first_number, Grain grain);

}  // namespace treadle::loops
