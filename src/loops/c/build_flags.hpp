// The options of a build that decide what a source file means.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace treadle::loops {

/// Those among a compiler's `arguments`, with their paths taken from `folder`. The others, such as
/// warnings, -fopenmp and -o, would only hinder the analysis.
std::vector<std::string> flags_among(const std::vector<std::string>& arguments,
                                     const std::filesystem::path& folder);

/// Those with which `source` is compiled, by a compile_commands.json or the folder that holds one.
/// Throws if that has no command for it.
std::vector<std::string> flags_in_database(const std::filesystem::path& database,
                                           const std::filesystem::path& source);

}  // namespace treadle::loops
