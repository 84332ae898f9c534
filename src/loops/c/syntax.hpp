// The part of Clang's syntax tree that the analysis needs, as plain values.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "loops/c/hidden_text.hpp"
#include "loops/c/source.hpp"

namespace treadle::loops {

struct Type {
  enum class Kind : std::uint8_t { other, integer, floating, pointer, array, record };
  /// The analysis takes a vector or a span for a pointer, and a std::array for an array.
  enum class Container : std::uint8_t { none, vector, span, array };

  bool is_integer() const { return kind == Kind::integer; }
  bool is_number() const { return kind == Kind::integer || kind == Kind::floating; }
  bool is_address() const { return kind == Kind::pointer || kind == Kind::array; }

  Kind kind = Kind::other;
  std::string name;       ///< as written, without qualifiers
  std::string canonical;  ///< without typedefs either
  int bits = 0;           ///< 1 for _Bool, and 0 if the size is not constant
  bool is_unsigned = false;
  bool is_volatile = false;             ///< or atomic
  std::shared_ptr<const Type> element;  ///< of a pointer or an array
  Container container = Container::none;
  bool is_simple = true;           ///< It can be declared without a value, and then be assigned.
  const void* identity = nullptr;  ///< of a record, as the key of its layout
};

/// A member that has no members itself, or an array of such.
struct Field {
  std::string path;  ///< such as `.position.x`
  Type type;         ///< of one element
  std::int64_t offset = 0;
  std::int64_t count = 1;
};
using Layouts = std::map<const void*, std::vector<Field>>;

/// A type in the user's own words, as far as they can be repeated. The rest is in Clang's.
struct WrittenType {
  std::string text;
  bool has_own_base = false;
  bool has_own_lengths = false;
};

using Origins = std::set<const void*>;

struct Variable {
  std::string name;
  Type type;                 ///< a parameter that is declared as an array is a pointer
  WrittenType written_type;  ///< of a local
  std::size_t declared_at = 0;
  bool is_parameter = false;
  bool is_static = false;  ///< or global
  bool is_const = false;
  bool is_restrict = false;
  bool is_read_only = false;  ///< of a reference
  bool is_reference = false;  ///< whose type is that of its target
  bool is_thread_local = false;
  bool is_defined_elsewhere = false;
  bool has_cleanup = false;  ///< a function that gets its address when its block ends
  bool is_assigned = false;  ///< anywhere in the function
  bool is_address_taken = false;
  bool is_copied = false;  ///< an address that is used for more than reaching its elements
  std::vector<const Variable*> extents;  ///< the variables in the sizes of its type
  /// Of a pointer: the calls that allocate all that it may lead to. None if they are not known.
  Origins origins;

  /// Whether a pointer could lead to it.
  bool escapes() const { return is_static || is_address_taken || is_reference; }
};

struct Callee;

struct Syntax {
  enum class Kind : std::uint8_t {
    literal,
    variable,
    unary,
    binary,
    assignment,  ///< also ++ and --, which have one child
    conditional,
    parentheses,
    cast,
    subscript,  ///< the address comes first
    member,
    call,  ///< the children are the arguments
    size,  ///< a constant sizeof, or the "length" of an array; its child is not evaluated
    block,
    declarations,
    declaration,  ///< its child, if any, is the initial value
    list,         ///< of initial values
    for_loop,     ///< with all of its four parts
    other_loop,   ///< also in four parts, of which the missing ones are empty blocks
    branch,
    selection,  ///< a switch
    case_label,
    jump,  ///< break, continue or return
    label,
    other,
  };

  const Syntax& operator[](std::size_t child) const { return children[child]; }
  bool is(Kind wanted, std::string_view text) const { return kind == wanted && word == text; }

  /// Without the parentheses and implicit casts around it.
  const Syntax& bare() const;
  /// The variable that it is, or null.
  const Variable* as_variable() const;
  /// Calls `visit` on itself and all below, in the order of the text.
  void walk(const std::function<void(const Syntax&)>& visit) const;
  const Syntax* find(const std::function<bool(const Syntax&)>& wanted) const;
  bool has(const std::function<bool(const Syntax&)>& wanted) const {
    return find(wanted) != nullptr;
  }
  /// The same two, also through the bodies of the functions that it calls.
  void walk_deep(const std::function<void(const Syntax&)>& visit) const;
  bool has_deep(const std::function<bool(const Syntax&)>& wanted) const;

  bool is_loop() const { return kind == Kind::for_loop || kind == Kind::other_loop; }
  /// Whether its first child decides if the others run.
  bool is_choice() const {
    return kind == Kind::branch || kind == Kind::conditional || is(Kind::binary, "&&") ||
           is(Kind::binary, "||");
  }
  bool is_empty() const { return kind == Kind::block && children.empty(); }
  /// Whether it names memory, and not just a value.
  bool is_place() const;
  /// The variable whose own storage it is, or is a part of. Else null.
  const Variable* owner() const;
  bool has_loop() const {
    return has([](const Syntax& node) { return node.is_loop() || node.hides_a_loop; });
  }
  /// Whether it or a callee assigns the variable or a part of it, by its name.
  bool assigns(const Variable* target) const;
  /// Whether its text ends with the brace of a block, and so needs no semicolon.
  bool ends_in_block() const;
  /// The first `break`, `continue` or `return` of this name that leaves it.
  const Syntax* find_jump(std::string_view name) const;
  bool is_left_by(std::string_view name) const { return find_jump(name) != nullptr; }

  Kind kind = Kind::other;
  /// An operator; a callee, member or named constant; or, for other kinds, what to call them.
  std::string word;
  Type type;
  std::vector<Syntax> children;
  const Variable* variable = nullptr;
  const void* referent = nullptr;        ///< a function or a member, whose name others may share
  std::optional<std::int64_t> value;     ///< of an integer literal, a size or a constant variable
  std::optional<double> real;            ///< of a literal of type float or double
  std::vector<const Variable*> extents;  ///< in the type of a cast or a declaration
  std::vector<Syntax> lengths;           ///< the expressions that those come from
  bool is_postfix = false;
  bool hides_a_loop = false;  ///< code of another kind, which is or has a loop that is not read
  bool is_overlaid = false;   ///< a member of a union
  bool is_hidden = false;     ///< a name in a callee that means nothing at the call

  // Of a call.
  bool is_pure = false;
  bool is_library_call = false;
  std::shared_ptr<const Callee> callee;
  std::string mystery;  ///< why a call has no callee, as the end of a sentence

  bool is_range = false;      ///< the body of `for (x : v)`, given as `{ x = v[index]; ... }`
  bool is_countdown = false;  ///< `for (...; i-- > 0;)`, whose `i--` is also given as its step

  Span span;                 ///< grown to whole macro invocations
  bool owns_span = false;    ///< false if a macro makes other code from the same text
  bool is_in_macro = false;  ///< all of it comes from one invocation
  std::size_t written_at = std::string::npos;  ///< of a variable's name, if that may be replaced
};

/// A function's body, read anew for each call so that its variables belong to that call alone. All
/// its code has the span of the outermost call, and owns none.
struct Callee {
  std::vector<const Variable*> parameters;  ///< of a method, `*this` comes first
  Syntax body;
  bool returns_reference = false;
};

/// Whether they differ in no more than their children.
bool is_same_node(const Syntax& a, const Syntax& b);
/// Whether they have the same value at any one time, unless they have side effects.
bool is_same_code(const Syntax& first, const Syntax& second);

/// An #if whose other branches may declare something in another way.
struct Choice {
  std::string name;
  std::string outcome;  ///< as in `Conditional`
  Site site;
  Span span;                      ///< if it is in the main file
  bool is_floating_type = false;  ///< a typedef
};

/// What a name means, by its declaration and those that this uses.
struct Reliance {
  std::vector<Span> uses;
  Names words;
  std::vector<Choice> choices;
  bool needs_sizes = false;  ///< It is the size of a type, whose value the tree has built in.
};

struct LocalType {
  Span text;
  Span scope;
};

struct Function {
  std::string name;
  Syntax body;
  HiddenText hidden;
  std::vector<Reliance> reliances;
  std::vector<LocalType> local_types;
  /// The offset before which an errno may be set that is read later, here or in a caller.
  std::size_t errno_matters_until = 0;
  std::string owner;          ///< the class of a method
  std::size_t outer_end = 0;  ///< of the function, or of the class that it is defined in
};

struct TranslationUnit {
  Source source;
  std::shared_ptr<const FileText> text;
  std::vector<std::string> headers;
  std::vector<Function> functions;  ///< those that were asked for, or hold a marked region
  std::multimap<std::string, Refusal> unread;  ///< those that cannot be read, by name
  std::vector<Span> regions;                   ///< between #pragma scop and #pragma endscop
  std::vector<Span> comments;
  std::vector<Pragma> pragmas;
  Macros macros;
  bool watches_float_exceptions = false;
  bool is_cxx = false;
  std::deque<Variable> variables;
  Layouts layouts;
};

}  // namespace treadle::loops
