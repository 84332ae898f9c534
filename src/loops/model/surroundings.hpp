// What the text around a nest forbids, whatever its dependences are.
#pragma once

#include "loops/model/nest.hpp"

namespace treadle::loops {

/// Throws a Refusal at a directive or pragma that new loops would break or lose, and if code looks
/// at a status that the nest would set in other threads.
void check_surroundings(const Nest& nest);

/// Those that apply to the statement that begins at `offset`.
std::vector<const Pragma*> pragmas_of(const TranslationUnit& unit, std::size_t offset);

/// Whether it has an operation that the floating-point environment governs.
bool computes_with_floats(const Nest& nest);

}  // namespace treadle::loops
