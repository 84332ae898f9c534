// The body of the function that runs one version of a nest on data that the driver makes up.
#pragma once

#include <map>
#include <set>

#include "loops/emit/guard.hpp"
#include "loops/verify/coverage.hpp"

namespace treadle::loops {

/// trial_variables.cpp declares what the nest uses, and trial_arrays.cpp gives it memory and data.
class TrialWriter {
 public:
  /// `versions` runs the nest as `tl_version` says.
  TrialWriter(const Nest& nest, const Guard& guard, Lines versions);

  Lines body() const;
  /// The definitions that must stand before the function.
  Lines globals() const;

 private:
  void find_variables();
  void add_names_in(const Callee& callee);
  void add_variable(const Variable* variable);
  bool is_real(const Variable& variable) const;
  bool keeps_its_declaration(const Variable& variable) const;
  std::string size_for(const std::string& name, const Type& type,
                       const std::optional<std::int64_t>& declared);
  void declare_named_constants();
  std::string declaration_of(const Variable& variable) const;
  void declare(const Variable& variable);
  void provide_path(const Path& path);
  void size_members();
  int reserve_for(const std::string& name);

  bool is_inline(const Array& array) const;
  void provide_scalar(const std::string& name, const Type& type, bool is_compared);
  void provide_array(int a);
  void provide_rows(int a);
  void keep_within_dimensions(int a);
  void fill(int a, const std::string& first, const std::string& row_length);
  bool can_share_memory(int a, int b) const;
  void offer_overlaps(const Guard& guard);
  std::string grades() const;
  std::string work() const;

  const Nest& nest_;
  Lines versions_;
  Expressions expressions_;
  isl::set known_;
  std::vector<Goal> goals_;
  std::vector<Sizes> suggestions_;
  bool has_indices_ = false;
  std::set<int> offsets_;
  std::set<const Variable*> measured_;      // by sizeof
  std::vector<const Variable*> variables_;  // each after those in its type
  std::set<const Variable*> sizes_;
  Names in_callees_;                     // the globals and macros that those use
  std::map<std::string, int> reserves_;  // by the text of their pointers
  int pairs_ = 0;
  int lists_ = 0;
  std::string bytes_;
  Lines setup_;
  Lines allocation_;
  Lines filling_;
  Lines resizing_;  // again, of the sizes that lie in memory which has been filled
  Lines recording_;
};

}  // namespace treadle::loops
