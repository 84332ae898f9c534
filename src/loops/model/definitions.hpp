// What each name in a nest and its callees stands for, as far as the text alone shows.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "loops/model/nest.hpp"

namespace treadle::loops {

struct Definition {
  const Variable* variable = nullptr;
  const Syntax* value = nullptr;
};

/// Of `int x = value` or `x = value`.
Definition definition_in(const Syntax& code);

/// The parts of `int a = 1, b = 2` or `i++, j++`.
std::vector<const Syntax*> items_of(const Syntax& code);
/// Those of all its children.
std::vector<const Syntax*> items_within(const Syntax& code);

/// Of a `for`: the variable that it starts or, of several, the one that it steps and tests.
Definition counter_of(const Syntax& loop);

/// The value of the only `return` of a call's callee, if that is its last statement. Else null.
const Syntax* sole_result_of(const Syntax& call);

/// Whether leaving out its evaluation might change anything.
bool has_effects(const Syntax& code);

/// Whether a reference with this initial value names other memory, and not a temporary.
bool is_alias(const Variable& reference, const Syntax& value);

class Definitions {
 public:
  explicit Definitions(const std::vector<const Syntax*>& code);

  /// The expression whose value a variable still has where it is used, or null. That of a parameter
  /// is the argument, and that of a reference is its target.
  const Syntax* value_of(const Syntax& use) const;
  /// The same for a pointer that may have advanced since.
  const Syntax* origin_of(const Syntax& use) const;
  /// The `for` that has it as its counter there, or null.
  const Syntax* loop_of(const Syntax& use) const;

  /// Whether the nest declares it, or assigns all of it by its name.
  bool changes(const Variable* variable) const {
    return declares(variable) || assigned_.contains(variable);
  }
  bool declares(const Variable* variable) const { return declared_.contains(variable); }
  bool names_a_changing_variable(const Syntax& code) const;

  /// What references, pointer variables and calls lead to, and with `sees_copies` also the original
  /// of a structure.
  const Syntax& resolved(const Syntax& code, bool sees_copies) const;
  /// Has no root if `place` is no fixed place.
  Path path_of(const Syntax& place, bool sees_copies) const;

  /// Whether it is made of numbers, and of integers that the nest does not set by their names.
  bool is_invariant(const Syntax& code, bool may_call) const;
  /// Of an invariant, on one line, for use just before the nest. Nothing if it has none.
  std::string text_of(const Syntax& code) const;

 private:
  void read(const Syntax& code);
  void read_sequence(std::span<const Syntax* const> items, std::size_t defining);
  int size_of(const Syntax& code) const;
  void define(Definition definition, std::span<const Syntax* const> rest);
  Path pointee_of(const Syntax& pointer, const std::string& member, bool sees_copies) const;
  Path element_of(const Syntax& array, const Syntax& subscript, bool sees_copies) const;

  std::map<const Syntax*, const Syntax*> values_;
  std::map<const Syntax*, const Syntax*> origins_;
  std::map<const Syntax*, const Syntax*> loops_;
  std::map<const Syntax*, int> sizes_;  // of the values
  std::set<const Variable*> assigned_;
  std::set<const Variable*> declared_;
};

}  // namespace treadle::loops
