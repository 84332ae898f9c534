// Integer expressions of C as isl's piecewise affine functions.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "loops/model/definitions.hpp"
#include "loops/override.hpp"

namespace treadle::loops {

/// `index` times all of `factors`, which depend on parameters alone.
struct Term {  // NOLINT(bugprone-exception-escape): isl's objects have no moves
  std::vector<isl::pw_aff> factors;
  isl::pw_aff index;
};
using Polynomial = std::vector<Term>;

/// While the text is read, the counter of the loop at `depth` is a parameter of this name.
std::string counter_parameter(int depth);
isl::id counter_id(isl::ctx ctx, int depth);
/// Those of the first `depth` loops, as the dimensions of a tuple.
isl::multi_id counters_tuple(isl::ctx ctx, int depth, const std::string& name);
/// Also true of one that involves an unknown value.
bool involves_counters(const isl::pw_aff& function);
bool involves_unknowns(const isl::set& set);
/// Without the unknown values, and the counters from `depth` on.
isl::set within_depth(isl::set set, int depth);
/// The values of the true parameters for which `set` is not empty.
inline isl::set without_counters(const isl::set& set) {
  return within_depth(set, 0).params();
}

/// Where a condition may hold, and where it may fail.
struct Outcomes {  // NOLINT(bugprone-exception-escape): isl's objects have no moves
  isl::set holds;
  isl::set fails;
  bool is_exact = false;
};

/// Throws a Refusal at what is not affine, unless it is asked for an estimate. `where` holds the
/// counters and parameters for which an expression is evaluated.
class AffineReader {
 public:
  /// Adds parameters and assumptions to `nest`. The `unsettled` places are known to change.
  AffineReader(Nest& nest, const Definitions& definitions, Names unsettled)
      : nest_(nest), definitions_(definitions), unsettled_(std::move(unsettled)) {}

  isl::pw_aff value(const Syntax& code, const isl::set& where);
  isl::set truth(const Syntax& code, const isl::set& where);
  std::optional<isl::set> truth_if_affine(const Syntax& code, const isl::set& where);
  /// Builds in the named constants that `code` has.
  std::int64_t constant(const Syntax& code, const isl::set& where, std::string_view role);

  // Estimates. Each part that is not affine is an unknown value: a further parameter, of which only
  // its type may tell something. `doubt` gets the reason for the first.
  isl::pw_aff estimate(const Syntax& code, const isl::set& where);
  Polynomial offset(const Syntax& code, const isl::set& where, std::string& doubt);
  Outcomes outcomes(const Syntax& code, const isl::set& where);
  isl::pw_aff any_number();

  /// A size that has this C text.
  isl::pw_aff as_parameter(const std::string& text, const Syntax& code, const Type& type);
  /// Whether the new code may follow the path before the loops, which it then takes to be so.
  bool admit(const Path& path, const Syntax& at, const isl::set& where);
  /// Leaves the parameters for which `trouble` is not empty to the original loop, unless those are
  /// all for which `where` is not.
  void exclude(const isl::set& trouble, const isl::set& where, const Syntax& at,
               const std::string& reason);
  void assume_fits(const isl::pw_aff& value, const Type& type, const Syntax& at,
                   const isl::set& where);
  /// Runs `read`. If that throws a Refusal, the nest loses what it has gained meanwhile.
  void atomically(const std::function<void()>& read);

  /// The enclosing loops, also those within a statement. Null for one without a known counter.
  std::vector<const Syntax*> loops;
  /// Whether the original evaluates what is read now wherever it gets to the enclosing loops.
  bool is_reached = false;

 private:
  isl::pw_aff known_value(const Syntax& code, const isl::set& where);
  isl::pw_aff affine_value(const Syntax& code, const isl::set& where);
  isl::pw_aff invariant_value(const Syntax& code, const isl::set& where);
  std::string invariant_text(const Syntax& code) const;
  void assume_defined(const Syntax& code, const isl::set& where);
  isl::pw_aff unknown(const Syntax& code, const isl::set& where, const std::string& reason);
  isl::pw_aff named(const Syntax& code, const isl::set& where);
  isl::pw_aff stored(const Syntax& code, const isl::set& where);
  isl::pw_aff returned(const Syntax& code, std::vector<const Syntax*> rest, const isl::set& where);
  isl::pw_aff arithmetic(const Syntax& code, const isl::set& where);
  isl::pw_aff product(const Syntax& code, const isl::set& where);
  isl::pw_aff quotient(const Syntax& code, const isl::set& where);
  Polynomial polynomial(const Syntax& code, const isl::set& where);
  Polynomial known_polynomial(const Syntax& code, const isl::set& where);
  Polynomial polynomial_product(const Syntax& code, const isl::set& where);
  std::optional<std::int64_t> try_constant(const Syntax& code, const isl::set& where);

  Nest& nest_;
  const Definitions& definitions_;
  Names unsettled_;
  std::map<const Syntax*, isl::pw_aff> unknowns_;
  int unknown_count_ = 0;
  std::string doubt_;
  bool estimates_ = false;
  bool pins_constants_ = false;
};

}  // namespace treadle::loops
