#pragma once

#include <string>
#include <vector>

#include "loops/model/affine.hpp"

namespace treadle::loops {

/// Code within a statement that data may keep from running.
struct Doubt {
  bool operator==(const Doubt&) const = default;

  int number = 0;
  int loops = 0;  ///< of the statement's own, around it
};

struct InnerLoop {
  bool operator==(const InnerLoop&) const = default;

  const Syntax* code = nullptr;
  bool is_downward = false;
  bool is_affine = true;
};

/// One access, before it is known what shape its array has.
struct Reference {  // NOLINT(bugprone-exception-escape): isl's objects have no moves
  int array = 0;
  bool writes = false;
  bool is_certain = true;
  const Syntax* site = nullptr;
  /// The counters, also of inner loops, and the unknown values with which it may happen.
  isl::set where;
  std::vector<Polynomial> subscripts;
  bool reads_own_value = false;

  std::string part;
  bool fills_part = true;  ///< It is no member of a union, and no element of a member.
  std::string doubt;
  bool is_scattered = true;
  const Syntax* base = nullptr;  ///< the name of the array that it goes through
  std::vector<Doubt> doubts;     ///< around it
  std::vector<InnerLoop> loops;
  bool is_in_both_branches = false;  ///< of its only doubt
};

/// Those that it may touch, with the parameters of `where`. Its subscripts must be affine.
isl::set elements_of(const Reference& reference);

}  // namespace treadle::loops
