#pragma once

#include <filesystem>

#include "arguments.hpp"

namespace treadle::cli {

/// By any spelling or link. Neither needs to exist.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Throws now if an output could not be written later, or would land on an input. Only -o may
/// replace one: --x0, or the file that scan or convert works on.
void check_outputs(const Arguments& arguments);

}  // namespace treadle::cli
