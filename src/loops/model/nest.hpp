// The polyhedral model of a run of statements: which instances run, and what each touches.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "loops/c/syntax.hpp"
#include "loops/model/isl.hpp"
#include "loops/model/premises.hpp"

namespace treadle::loops {

inline constexpr int kNone = -1;
/// In bytes. A thread may have just 2 MiB of stack, however much the program has.
inline constexpr int kLargestLocal = 1 << 20;

/// A variable, or a chain of its members and fixed elements such as `grid->levels[l].size`.
struct Path {
  std::string text() const { return root->name + members; }

  const Variable* root = nullptr;
  std::string members;
  std::vector<const Syntax*> subscripts;  ///< of those elements
};

/// A scalar is an array of rank 0.
struct Array {
  /// Each iteration of the outermost loop fills a scratch array before it reads it. Later code may
  /// read one that is live, to which the last iteration then writes all that any does.
  enum class Scratch : std::uint8_t { no, dead, live };

  bool is_private() const { return private_depth != kNone; }
  bool is_variable() const { return rank == 0 && path.empty(); }
  /// What the new code calls it, if it is a variable there. Else nothing.
  std::string variable_name() const { return is_variable() ? name : holder; }
  bool has_rows() const { return table != kNone; }
  /// Whether it is a variable of which each thread may have a copy on its stack.
  bool fits_the_stack() const;
  /// The last word of its name.
  std::string stem() const;
  /// The text of a pointer to its first element.
  std::string address() const;
  /// The text of its number of elements, if its type tells. Else nothing.
  std::string length() const;

  std::string name;  ///< as C text, such as `a` or `grid->cells`
  const Variable* root = nullptr;
  std::string path;  ///< the members that lead to it from `root`
  Type type;         ///< of `name`
  Type element;
  int rank = 0;
  bool is_written = false;
  bool is_bounded = true;  ///< the model knows how far its accesses reach
  /// Of rows behind pointers, such as `a[]` or `a[].cells`: the array that holds those pointers,
  /// and their member in its elements. The first subscripts are the table's.
  int table = kNone;
  std::string pointer_member;
  Scratch scratch = Scratch::no;
  /// Where the text names it, if a pointer to a copy may stand in all those places.
  std::vector<const Syntax*> mentions;
  /// Of an array indexed as a[(i * m + j) * n + k]: m and n.
  std::vector<isl::pw_aff> row_lengths;
  /// Each iteration of this many enclosing loops may have its own copy.
  int private_depth = kNone;
  /// For a private scalar that lives in the element that it ends up in: the statement that stores
  /// it.
  int stored_by = kNone;
  /// For a total in one member or element: the variable that holds it while the new loops run.
  std::string holder;
  /// Of a holder that gathers just the change, because the place need not exist if there is none.
  std::string change_op;
};

struct Access {  // NOLINT(bugprone-exception-escape): isl's objects have no moves
  int array = 0;
  bool writes = false;
  bool is_certain = true;  ///< happens in every instance, and to the whole element
  const Syntax* site = nullptr;
  isl::map elements;       ///< from instances, to all that each may touch
  std::string part;        ///< of an element, such as `.position.x`
  bool is_exact = true;    ///< each instance has one element at most
  bool is_reached = true;  ///< no data decide which of the elements are touched
  std::string doubt;       ///< why a subscript is not known, as in "it reads p"
  /// Data may put its elements in any order, and not just choose a stretch for an inner loop.
  bool is_scattered = true;
  int stands_for = kNone;  ///< the scalar that the text has in its place; see `Array::stored_by`
  bool reads_own_value = false;  ///< a scalar that the same instance has certainly set before
  /// Is not in the text, but copies the last value of a private copy to the variable itself.
  bool is_hand_over = false;
};

/// Whether two parts of one element may share bytes.
bool parts_overlap(const std::string& first, const std::string& second);
/// Whether they touch the same memory in each instance of their statement.
bool is_same_place(const Access& first, const Access& second);

/// An assignment of the form `target = operand op rest`, with an associative `op`.
struct Update {
  bool may_reorder(bool reassociate) const { return !op.empty() && (is_exact || reassociate); }
  /// Whether the total so far may be this many of the operands. `a + a` is no sum over a, but
  /// max(a, a) is harmless, and is what `a > x ? a : x` has.
  bool allows_operands(std::size_t count) const {
    return count == 1 || (count == 2 && (op == "min" || op == "max"));
  }

  std::string op;         ///< as an OpenMP reduction names it; empty if there is no update
  bool is_exact = false;  ///< gives the same bits in any order
  int target = kNone;     ///< an access
  /// The reads that `op` combines with the rest, in any of which a recurrence may lie.
  std::vector<int> operands;
};

/// Stores of which only those of one iteration last: the last to make them or, if the first target
/// is a key, the one that beats all others, as with `if (d < best) { best = d; at = i; }`.
struct Selection {
  bool has_key() const { return incumbent != nullptr; }

  std::vector<int> targets;           ///< accesses
  const Syntax* value = nullptr;      ///< that the first of them gets
  const Syntax* incumbent = nullptr;  ///< the side of the test that has the key, if there is one
  std::string order;                  ///< in which a winner stands to that, such as `<`
  std::vector<int> key_reads;         ///< the accesses in it
  std::string flaw;                   ///< why threads may not take its branch, and what to change
};

struct Statement {  // NOLINT(bugprone-exception-escape): isl's objects have no moves
  int depth() const { return static_cast<int>(loops.size()); }
  /// Those that store to the array.
  std::vector<const Selection*> selections_of(int array) const;

  std::string name;
  const Syntax* code = nullptr;
  std::vector<int> loops;  ///< around it, outermost first
  isl::set domain;
  std::vector<Access> accesses;
  std::vector<Update> updates;  ///< also those in the branches of an `if`
  Update update;                ///< if the statement writes nothing else
  std::vector<Selection> selections;
  bool has_loops = false;  ///< of its own or in a callee
  bool is_uneven = false;  ///< some instances may take far longer than others
  /// Their product estimates the work of an instance, if that is more than a simple statement's.
  std::vector<isl::pw_aff> weights;
};

struct SourceLoop {  // NOLINT(bugprone-exception-escape): isl's objects have no moves
  const Syntax* code = nullptr;
  const Variable* counter = nullptr;
  std::int64_t step = 1;
  bool is_downward = false;
  std::vector<int> outer;
  isl::set iterations;
  isl::set exits;  ///< the counters, its own last, each time that its condition fails
};

/// A variable, macro, member or expression that is constant in the nest, and known to isl by its C
/// text. That of an expression is in parentheses.
struct Parameter {
  Type type;
  const Syntax* site = nullptr;
  Path path;  ///< unless it is a macro or an expression
  bool may_trap = false;
  int order = 0;  ///< in which the original first evaluates them
};

struct Nest {  // NOLINT(bugprone-exception-escape): isl's objects have no moves
  isl::ctx ctx() const { return assumed.ctx(); }
  /// How many loops two statements share.
  int shared_depth(int first, int second) const;
  const std::string& counter_name(int statement, int depth) const {
    return loops[statements[statement].loops[depth]].counter->name;
  }
  /// The pairs of an instance of `first` and a later one of `second`.
  isl::map in_order(int first, int second) const;
  /// The elements that are accessed.
  isl::set footprint(int array) const;
  /// Whether the model shows only what some statement may touch, or has loops or
  /// scratch arrays within one.
  bool is_irregular() const;

  const TranslationUnit* unit = nullptr;
  const Function* function = nullptr;
  std::vector<const Syntax*> code;
  Span span;

  std::vector<Statement> statements;  ///< in the order of the text
  std::vector<SourceLoop> loops;
  std::vector<Array> arrays;
  std::map<std::string, Parameter> parameters;
  /// The paths with subscripts that parameters and arrays are named by.
  std::vector<Path> fixed_paths;
  /// Those that are not affine, or lie within a member. Their counters must keep their types.
  std::set<const Syntax*> opaque_subscripts;
  /// For each access of a variable's own storage, that variable.
  std::map<const Syntax*, const Variable*> owners;
  /// The least constant length of a dimension whose subscript is not known.
  std::int64_t shortest_dimension = std::numeric_limits<std::int64_t>::max();
  /// The named constants whose values the model has built in.
  std::map<std::string, std::int64_t> pinned;
  Premises premises;
  isl::set assumed;   ///< the model holds for these parameters
  isl::set possible;  ///< and their types allow these
};

isl::space parameter_space(const Nest& nest);

bool is_declared_in(const Nest& nest, const Variable* variable);
/// Those that its text names, and that are declared before it.
std::vector<const Variable*> outer_variables(const Nest& nest);

/// The type of a variable, for a copy of it in the new code.
std::string type_text_of(const Nest& nest, const Variable& variable);
/// The same for a number, of which `example` is the text.
std::string type_text_of(const Nest& nest, const Type& type, const std::string& example);

/// Whether two arrays might share memory, for all that the compiler can tell.
bool may_overlap(const Array& first, const Array& second);

}  // namespace treadle::loops
