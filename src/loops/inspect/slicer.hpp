#pragma once

#include <set>

#include "loops/inspect/slice.hpp"
#include "loops/model/definitions.hpp"

namespace treadle::loops {

/// Writes a slice again and again, each time with the variables and jumps that the last one needed.
/// Each part of the code is written once: either for its value, in slice_values.cpp, or for its
/// effects alone, in slice_effects.cpp, slice_loops.cpp and slice_aborts.cpp.
class Slicer {
 public:
  /// It stops at the calls of `abort` among `heeded`, and goes past all others.
  Slicer(const Nest& nest, const std::map<int, Purpose>& wanted, std::set<const Syntax*> heeded);

  Slice write();

 private:
  struct Exit {
    std::string label;
    const Variable* result = nullptr;  // if it is needed
    bool is_address = false;
  };

  struct Abort {
    const Syntax* call = nullptr;
    const Syntax* test = nullptr;  // the last before it
  };

  /// What one writing finds.
  struct Draft {
    Slice slice;
    std::map<std::pair<const Syntax*, int>, Note> notes;
    std::vector<const Syntax*> pending_jumps;  // that would skip whatever is written next
    std::vector<Abort> pending_aborts;         // that would spare the original the next risk
    std::vector<Exit> exits;
    Names pointers;         // their declarations
    Names curved;           // the variables in which something is not linear
    Names inspected_loads;  // from the wanted arrays
    bool may_load_stale = false;
    int risks = 0;    // loads, divisions and all else that must not run unless the original does
    int changes = 0;  // of variables, outside the heads of loops
    int labels = 0;
    int operations = 0;
    bool has_tests = false;
  };

  void find_notes(const Access& access);
  bool is_own(const Variable* variable) const;
  bool is_stable(const Syntax& code) const;
  bool is_product(const Syntax& code) const;
  const Variable* owner_of(const Syntax& place) const;
  std::string name_of(const Variable* variable);
  const Note& note_for(const Syntax& site, int array, const std::string& type,
                       bool is_of_subscripts);

  std::string value(const Syntax& code);
  std::string operation(const Syntax& code);
  std::string variable_text(const Syntax& use);
  std::string address(const Syntax& place);
  std::string plain_address(const Syntax& place);
  std::string noted_subscript(const Syntax& element);
  void check_load(const Syntax& place, const std::string& text);
  std::string call_value(const Syntax& call, bool is_address);

  Lines effects(const Syntax& code);
  Lines effects_of_children(const Syntax& code);
  Lines effects_of_place(const Syntax& place);
  Lines definition(const Variable& variable, const Syntax& initial);
  Lines choice(const Syntax& code);
  Lines switched(const Syntax& code);
  Lines loop(const Syntax& code);
  std::optional<Lines> shortened(const Syntax& loop, const Lines& body, bool is_linear);
  Lines on_vector_lanes(const std::string& counter, const std::string& type, const std::string& run,
                        Lines body) const;
  Lines whole_loop(const Syntax& code, const Lines& body);
  Lines jumped(const Syntax& code);
  Lines inlined(const Syntax& call, const Exit& exit);
  Lines memory_call(const Syntax& call);
  Lines written(Lines lines);
  void forget_jumps(std::size_t first, std::string_view name);

  Lines aborted(const Syntax& call);
  void take_risk(const Syntax* load = nullptr);
  bool has_read(const Syntax& code, const Syntax& place) const;

  const Nest& nest_;
  const std::map<int, Purpose>& wanted_;
  std::set<const Syntax*> heeded_;
  Definitions definitions_;
  std::multimap<const Syntax*, std::pair<int, const Access*>> accesses_;  // with their statements
  std::map<const Syntax*, int> noted_subscripts_;                         // with their arrays
  std::map<const Syntax*, int> noted_places_;
  std::map<const Syntax*, Variable> results_;

  std::map<const Variable*, std::string> kept_;
  std::set<const Variable*> aliases_;       // kept as pointers
  std::set<const Variable*> used_outside_;  // of the loops that they count
  std::set<const Syntax*> kept_jumps_;
  Draft draft_;
  bool is_linear_ = false;
  bool is_in_expression_ = false;
};

}  // namespace treadle::loops
