// The user's pragmas, however they are written, also in text that an #if leaves out.
#pragma once

#include <vector>

#include "loops/c/macros.hpp"

namespace treadle::loops {

struct Pragma {
  /// Whether it only advises the optimiser, and so may be dropped.
  bool is_hint() const;
  /// Whether the statement after it must keep its inner loops, or may start no threads.
  bool binds_inner_loops() const;

  Span span;
  Names words;
  std::size_t subject = 0;  ///< where the next code begins
  bool is_directive = false;
  bool is_blank = false;  ///< an empty macro, which an option of the compiler may make a pragma
};

/// But for those that mark regions.
std::vector<Pragma> pragmas_in(const FileText& file, const Macros& macros);

}  // namespace treadle::loops
