#pragma once

#include <filesystem>
#include <string>
#include <system_error>

namespace treadle::cli {

/// An input as it is typed: FILE, or FILE:VARIABLE for a MATLAB file. A file that has the whole
/// name comes first.
struct OperandName {
  explicit OperandName(const std::string& typed) : file(typed) {
    const std::size_t colon = typed.rfind(':');
    std::error_code absent;
    if (colon == std::string::npos || std::filesystem::exists(typed, absent)) return;
    if (!std::filesystem::exists(typed.substr(0, colon), absent)) return;
    file.resize(colon);
    variable = typed.substr(colon + 1);
  }

  std::string file;
  std::string variable;
};

}  // namespace treadle::cli
