// The directives that the new code needs, and the checks on how it is compiled and run.
#pragma once

#include "loops/emit/lines.hpp"
#include "loops/model/nest.hpp"

namespace treadle::loops {

/// Constant expressions, which hold where the file is compiled as it was analysed.
std::vector<std::string> checks_of_premises(const Nest& nest);

/// An expression of several lines: that all threads round and flush to zero as the caller does.
std::string check_of_rounding();

/// `code` between the definitions of the macros that it uses and their removal, and with its
/// pragmas safe from the user's macros. Throws a Refusal if the user has a macro of such a name.
Lines with_macros(const Nest& nest, const Lines& code);

}  // namespace treadle::loops
