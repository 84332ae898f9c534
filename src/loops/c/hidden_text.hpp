// What a function may do that its syntax tree does not show: in text that an #if leaves out, in a
// pragma, or in a macro that an option of the compiler may change.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "loops/c/pragmas.hpp"

namespace treadle::loops {

/// A `##` among the names stands for any, since pasting can make any.
struct HiddenText {
  std::multimap<std::string, std::size_t> reads;  ///< each name that it has, and where
  Names assigned;
  Names addressed;
  std::vector<Span> optional;  ///< code that another compilation may lack
  bool may_redirect = false;   ///< may change which statements run, or how often
};

HiddenText hidden_text_in(const FileText& file, const Macros& macros,
                          const std::vector<Pragma>& pragmas, Span function);

}  // namespace treadle::loops
