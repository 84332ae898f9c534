#pragma once

#include <filesystem>

namespace treadle::cli {

/// The path of a program in this one's folder.
std::filesystem::path sibling(const char* name);

/// Execs a program from this one's folder, which is built only where `need` is found.
[[noreturn]] void exec_sibling(const char* name, const char* need, char* const* argv);

}  // namespace treadle::cli
