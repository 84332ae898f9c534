// The JSON file that `treadle calibrate` writes. docs/planning.md lists its keys.
#pragma once

#include <filesystem>
#include <string>

#include <treadle/model/machine.hpp>

namespace treadle {

/// Throws an Error that names the file and the fault.
Machine read_machine(const std::filesystem::path& path);

/// The text of such a file.
std::string machine_json(const Machine& machine);

}  // namespace treadle
