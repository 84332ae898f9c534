// What the commands show.
#pragma once

#include <string>

#include "loops/report.hpp"

namespace treadle::loops {

std::string as_text(const std::string& file, const Explanation& explanation);
std::string as_json(const std::string& file, const Explanation& explanation);
std::string as_svg(const Diagram& diagram);

struct Rows {
  std::string label;  ///< before each text
  std::vector<Remark> remarks;
};

/// By function and line.
std::string as_table(const std::string& file, const std::vector<Rows>& groups);

}  // namespace treadle::loops
