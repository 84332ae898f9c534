// Which memory an expression names, through pointers, references and calls.
#pragma once

#include <set>
#include <string>

#include "loops/model/affine.hpp"

namespace treadle::loops {

/// An element or, with fewer subscripts, a row.
struct Address {
  Path path;
  Type type;  ///< of the path or, behind a table, of the pointer in that
  const Syntax* base = nullptr;
  std::vector<Polynomial> subscripts;
  int table = kNone;
  std::string pointer_member;

  std::string part;
  bool is_whole = true;    ///< not a member of the element
  bool fills_part = true;  ///< as in `Reference`
  bool is_single = false;  ///< one that is no element of an array, and so has no neighbours
  bool is_viewed = false;  ///< through a pointer into the array
  int row_bits = kNone;    ///< of the row that the last subscript counts in; 0 if not constant
  std::string doubt;
  bool is_scattered = false;
};

/// Throws a Refusal where it cannot tell. It notes no accesses, not even those of the subscripts.
class PlaceFinder {
 public:
  /// The members of the `whole` variables are parts of one scalar, and not scalars of their own.
  PlaceFinder(Nest& nest, AffineReader& reader, const Definitions& definitions,
              std::set<const Variable*> whole)
      : nest_(nest), reader_(reader), definitions_(definitions), whole_(std::move(whole)) {}

  Address place_of(const Syntax& place, const isl::set& where, bool sees_copies = false);
  Address target_of(const Syntax& pointer, const isl::set& where);
  /// Whether the pointer in this place is the same all through the nest.
  bool is_fixed(const Syntax& pointer, const isl::set& where);
  /// Has the run-time check keep a pointer into a row within it, or else forgets its subscripts.
  void keep_in_row(Address& address, const Syntax& at, const isl::set& where);
  /// Adds it to the nest if it is new.
  int array_for(const Address& address, const Syntax& at);

 private:
  Address member_of(const Syntax& member, const isl::set& where, bool sees_copies);
  Address first_element_of(const Syntax& array, const isl::set& where);
  Address offset_by(Address address, const Syntax& offset, int sign, const isl::set& where);
  Address anywhere_in(Address address, const std::string& doubt);
  bool has_part(const Syntax& code, const std::function<bool(const Syntax&)>& wanted) const;
  bool scatters(const Syntax& offset) const;

  Nest& nest_;
  AffineReader& reader_;
  const Definitions& definitions_;
  std::set<const Variable*> whole_;
};

}  // namespace treadle::loops
