// Whether a file looks at what each thread has of its own, and other threads would not set.
#pragma once

#include <map>
#include <string>

#include "loops/c/pragmas.hpp"

namespace treadle::loops {

/// The functions that may be called before a read of errno. `functions` has all of the file's.
Names called_before_errno_is_read(const std::multimap<std::string, Span>& functions,
                                  const FileText& file, const Macros& macros);
/// Its offset, or 0. Neither `errno = 0` counts nor `strerror(errno)`, which reports the failure of
/// another call.
std::size_t last_read_of_errno(Words words, const Macros& macros);

/// Whether it tests or traps floating-point exceptions, or says that a caller may.
bool watches_float_exceptions(const FileText& file, const Macros& macros,
                              const std::vector<Pragma>& pragmas);

}  // namespace treadle::loops
