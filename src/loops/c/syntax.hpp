// The part of Clang's syntax tree that the analysis needs, as plain values.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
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
};

/// A type in the user's own words, as far as they can be repeated. The rest is in Clang's.
struct WrittenType {
  std::string text;
  bool has_own_base = false;
  bool has_own_lengths = false;
};

struct Variable {
  std::string name;
  Type type;                 ///< a parameter that is declared as an array is a pointer
  WrittenType written_type;  ///< of a local
  std::size_t declared_at = 0;
  bool is_parameter = false;
  bool is_static = false;  ///< or global
  bool is_const = false;
  bool is_restrict = false;
  bool is_thread_local = false;
  bool has_cleanup = false;  ///< a function that gets its address when its block ends
  bool is_assigned = false;  ///< anywhere in the function
  bool is_address_taken = false;
  std::vector<const Variable*> extents;  ///< the variables in the sizes of its type

  /// Whether a pointer could lead to it.
  bool escapes() const { return is_static || is_address_taken; }
};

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
    size,  ///< a constant sizeof, whose children are not evaluated
    block,
    declarations,
    declaration,  ///< its child, if any, is the initial value
    for_loop,     ///< with all of its four parts
    branch,
    other_loop,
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
  bool has_loop() const;
  bool assigns(const Variable* target) const;

  Kind kind = Kind::other;
  /// An operator; a callee, member or named constant; or, for other kinds, what to call them.
  std::string word;
  Type type;
  std::vector<Syntax> children;
  const Variable* variable = nullptr;
  std::optional<std::int64_t> value;     ///< of an integer literal or a constant variable
  std::vector<const Variable*> extents;  ///< in the type of a cast or a declaration
  bool is_pure = false;                  ///< of a call
  bool is_countdown = false;  ///< `for (...; i-- > 0;)`, whose `i--` is also given as its step

  Span span;                 ///< grown to whole macro invocations
  bool owns_span = false;    ///< false if a macro makes other code from the same text
  bool is_in_macro = false;  ///< all of it comes from one invocation
  std::size_t written_at = std::string::npos;  ///< of a variable's name, if that may be replaced
};

/// An #if whose other branches may declare something in another way.
struct Choice {
  std::string name;
  std::string outcome;  ///< as in `Conditional`
  Site site;
  Span span;  ///< if it is in the main file
};

/// What a name means, by its declaration and those that this uses.
struct Reliance {
  std::vector<Span> uses;
  Names words;
  Names floating_types;  ///< the typedefs that an #if chooses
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
  std::size_t errno_matters_until = 0;
};

struct TranslationUnit {
  Source source;
  std::shared_ptr<const FileText> text;
  std::vector<std::string> headers;
  std::vector<Function> functions;  ///< those that were asked for, or hold a marked region
  std::vector<Span> regions;        ///< between #pragma scop and #pragma endscop
  std::vector<Span> comments;
  std::vector<Pragma> pragmas;
  Macros macros;
  bool watches_float_exceptions = false;
  std::deque<Variable> variables;
};

}  // namespace treadle::loops
