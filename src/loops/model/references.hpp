// Finds what a statement may read and write, with its own loops and the functions that it calls.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "loops/model/places.hpp"
#include "loops/model/reference.hpp"
#include "loops/model/weights.hpp"

namespace treadle::loops {

/// Throws a Refusal at anything whose effect it cannot tell. references.cpp reads expressions,
/// control.cpp branches and loops, and memory_calls.cpp memcpy and its like.
class ReferenceFinder {
 public:
  /// The model has an array for each of the `modelled` variables that the nest declares. The others
  /// belong to one statement.
  ReferenceFinder(Nest& nest, AffineReader& reader, PlaceFinder& places,
                  const Definitions& definitions, const std::map<const Variable*, int>& modelled)
      : nest_(nest),
        reader_(reader),
        places_(places),
        definitions_(definitions),
        modelled_(modelled) {}

  /// Also gives the statement its weights.
  std::vector<Reference> references_in(Statement& statement, const isl::set& where);

  BuiltIn built_in() const { return built_in_; }
  /// The first store of a structure that holds pointers, or null.
  const Syntax* store_of_pointers() const { return store_of_pointers_; }

 private:
  /// What is known at one point of the statement.
  struct Flow {      // NOLINT(bugprone-exception-escape): isl's objects have no moves
    isl::set where;  // empty after a jump
    std::vector<Doubt> doubts;
    std::set<int> assigned;  // the scalars that every path to here has set
    bool is_unconditional = true;
  };

  void visit(const Syntax& code);
  void check_construct(const Syntax& code) const;
  void visit_operands(const Syntax& place);
  void visit_value(const Variable& variable, const Syntax& value);
  void visit_copied(const Syntax& value);
  void visit_declaration(const Syntax& code);
  void check_size(const Syntax& declaration);
  void visit_call(const Syntax& code);
  void visit_callee(const Syntax& call);
  void access(const Syntax& place, bool writes);
  bool is_counter_or_constant(const Syntax& place, bool writes);
  void check_store(const Syntax& site, const Type& type, bool is_variable);
  bool follows_data(const isl::pw_aff& index) const;
  void note(Address address, const Syntax& site, const Type& type, bool writes);

  void visit_choice(const Syntax& code);
  void visit_loop(const Syntax& code);
  void visit_selection(const Syntax& code);
  void visit_jump(const Syntax& code);
  void add_doubt();

  void visit_memory_call(const Syntax& code);
  void access_bytes(const Syntax& call, int argument);
  Term run_to(const isl::pw_aff& end, const Syntax& site);
  void note_elements(Address address, const Syntax& site, const Type& type, bool writes);
  std::optional<isl::pw_aff> in_units(const Syntax& bytes, int unit);

  Nest& nest_;
  AffineReader& reader_;
  PlaceFinder& places_;
  const Definitions& definitions_;
  const std::map<const Variable*, int>& modelled_;
  BuiltIn built_in_ = BuiltIn::nothing;
  const Syntax* store_of_pointers_ = nullptr;
  int doubt_count_ = 0;

  // Of the statement that is read.
  const Statement* statement_ = nullptr;
  std::vector<Reference> found_;
  Flow flow_;
  std::vector<InnerLoop> loops_;
  std::vector<std::set<int>> assigned_at_jumps_;
  Weights weights_;
  std::int64_t stack_bytes_ = 0;
  bool is_in_subscript_ = false;
  bool is_in_callee_ = false;
};

}  // namespace treadle::loops
