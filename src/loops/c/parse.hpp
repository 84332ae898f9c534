#pragma once

#include <memory>
#include <string>
#include <vector>

#include "loops/c/syntax.hpp"

namespace treadle::loops {

/// Of the functions of a file. By default, those with a marked region.
struct FunctionFilter {
  std::string function;
  bool is_all = false;  ///< that have a loop
};

/// For C++ whose flags name no standard.
inline constexpr const char* kDefaultCxx = "-std=gnu++20";

/// By the flag -xc or -xc++, or else by the ending of its name.
bool is_cxx(const Source& source, const std::vector<std::string>& flags);

/// Throws the first error of the compiler, to which `flags` such as -I and -D go.
void check_syntax(const Source& source, const std::vector<std::string>& flags);
/// The same, and keeps the selected functions.
std::unique_ptr<TranslationUnit> parse_c(Source source, const std::vector<std::string>& flags,
                                         const FunctionFilter& filter);

}  // namespace treadle::loops
