// Clang's types as plain values.
#pragma once

#include <clang-c/Index.h>

#include <vector>

#include "loops/c/syntax.hpp"

namespace treadle::loops {

bool is_reference(CXType type);
/// Of a reference, that of its target.
Type type_from(CXType type);

/// Adds that of the record that `type` is, holds or points to, and of those that this leads to.
void add_layouts(CXType type, Layouts& layouts);

/// Whether it takes only numbers, and touches nothing but its own object.
bool only_sets_members(CXCursor constructor);

/// Whether making, copying and destroying such a value touches no other memory, as in C.
bool is_plain_record(CXType type);

}  // namespace treadle::loops
