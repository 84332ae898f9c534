// The part of a loop's body that decides which elements of some arrays it touches. It stores
// nothing but its own variables, and notes the ends of what the original would touch. Where
// the original would abort, it clears `tl_passes`.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "loops/emit/lines.hpp"
#include "loops/model/nest.hpp"

namespace treadle::loops {

enum class Purpose : std::uint8_t {
  reach,        ///< of all iterations, or somewhat more
  exact_reach,  ///< so that all between its ends may be read
  stretches,    ///< the reach of each iteration
};

/// Two variables that gather the ends of one access.
struct Note {
  int array = 0;
  std::string type;
  std::string least;
  std::string most;
  bool is_of_subscripts = false;  ///< both included; else of addresses, up to `most`
};

struct Slice {
  std::string counter;
  Lines variables;  ///< but for the counter and the notes
  Lines body;
  Lines after_block;  ///< what the body has put off, to run after some iterations
  std::vector<Note> notes;
  bool has_floating_point = false;
  bool is_most_of_the_work = false;  ///< of the body, and does not suit vector lanes
};

/// Of the outermost loop. Throws a Refusal with the cause if it cannot run before that.
Slice slice_of(const Nest& nest, const std::map<int, Purpose>& wanted);

}  // namespace treadle::loops
