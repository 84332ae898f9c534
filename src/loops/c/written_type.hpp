#pragma once

#include <string>

#include "loops/c/file_text.hpp"
#include "loops/c/syntax.hpp"

namespace treadle::loops {

/// The type of a variable as its declaration spells it, such as `REAL[K]`, without a qualifier of
/// the variable itself. That declaration begins at `begin` in `file`.
WrittenType written_type_of(const Variable& variable, const FileText& file, std::size_t begin);

}  // namespace treadle::loops
