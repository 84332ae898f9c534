#pragma once

namespace treadle::cli {

/// Execs a program from this one's folder, which is built only where `need` is found.
[[noreturn]] void exec_sibling(const char* name, const char* need, char* const* argv);

}  // namespace treadle::cli
