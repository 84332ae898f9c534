// Whether a file looks at what each thread has of its own, and other threads would not set.
#pragma once

#include <map>
#include <string>

#include "loops/c/pragmas.hpp"

namespace treadle::loops {

/// The offset in a function before which an errno may be set that is read later, there or in a
/// caller. `functions` has all of the file's.
std::size_t errno_matters_until(const std::string& function, Span own,
                                const std::multimap<std::string, Span>& functions,
                                const FileText& file, const Macros& macros);

/// Whether it tests or traps floating-point exceptions, or says that a caller may.
bool watches_float_exceptions(const FileText& file, const Macros& macros,
                              const std::vector<Pragma>& pragmas);

}  // namespace treadle::loops
