// Which allocations a pointer variable may lead to, where the file alone shows that. It follows
// assignments, and the arguments of static functions, but no pointer that is read from memory.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "loops/c/preprocessor.hpp"

namespace treadle::loops {

class OriginFinder {
 public:
  OriginFinder(CXTranslationUnit unit, const Preprocessor& preprocessor);

  /// See `Variable::origins`.
  Origins of(CXCursor variable) const;

 private:
  using Key = const void*;

  void read(CXCursor code, CXCursor user, CXCursor function);
  bool may_differ(CXCursor function) const;
  bool add_variable(CXCursor variable, Origins& origins, std::set<Key>& seen) const;
  bool add_value(CXCursor value, Origins& origins, std::set<Key>& seen) const;
  bool allocates(CXCursor function, std::set<Key> callers) const;

  const Preprocessor& preprocessor_;
  std::multimap<Key, CXCursor> values_;  // of variables, and those that functions return
  std::set<Key> lost_;                   // variables and functions with uses that are not followed
};

}  // namespace treadle::loops
