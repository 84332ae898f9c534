#include "loops/model/extract.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "loops/model/arrays.hpp"
#include "loops/model/loop_head.hpp"
#include "loops/model/privates.hpp"
#include "loops/model/references.hpp"
#include "loops/model/scratch.hpp"
#include "loops/model/selections.hpp"
#include "loops/model/surroundings.hpp"
#include "loops/model/updates.hpp"

namespace treadle::loops {
namespace {

constexpr const char* kOneMacro =
    "one macro makes this statement and other code; put do { } while (0) around its body";

/// The structures from outside that the nest may use as temporaries.
std::set<const Variable*> written_structures(const Nest& nest) {
  std::set<const Variable*> found;
  for (const Variable* variable : outer_variables(nest)) {
    if (variable->type.kind != Type::Kind::record || variable->is_reference) continue;
    const auto is_number = [](const Field& field) { return field.type.is_number(); };
    if (std::ranges::all_of(nest.unit->layouts.at(variable->type.identity), is_number) &&
        variable->type.bits / 8 <= kLargestLocal / 1024 &&
        (variable->is_address_taken || nest.code[0]->assigns(variable)))
      found.insert(variable);
  }
  return found;
}

bool is_continue(const Syntax& code) {
  return code.is(Syntax::Kind::jump, "continue") ||
         (code.kind == Syntax::Kind::block && code.children.size() == 1 && is_continue(code[0]));
}

class Extractor {
 public:
  Extractor(Nest& nest, int first_number, Grain grain, const Names& unsettled)
      : nest_(nest),
        first_number_(first_number),
        grain_(grain),
        definitions_(nest.code),
        reader_(nest, definitions_, unsettled),
        places_(nest, reader_, definitions_,
                grain == Grain::coarse ? written_structures(nest) : std::set<const Variable*>()) {}

  void run() {
    read_sequence(nest_.code, anything(nest_.ctx()), false);
    check_counters();
    check_pointers();
    for (const auto& [text, parameter] : nest_.parameters) {
      if (parameter.path.root && !text.ends_with("size()"))
        places_.array_for({parameter.path, parameter.type}, *parameter.site);
    }
    add_accesses(nest_, references_, reader_, definitions_);
    settle_premises();
    make_temporaries_private(nest_, declared_depths_);
    for (Statement& statement : nest_.statements) {
      find_updates(statement);
      find_selections(statement, nest_, definitions_);
    }
    if (grain_ == Grain::coarse) find_scratch_arrays(nest_, references_[0]);
  }

 private:
  /// Runs `read` and tells so, unless that throws a Refusal. Then all is as it was before.
  bool succeeds(const std::function<void()>& read) {
    const std::tuple before(nest_, references_, declared_depths_, enclosing_, reader_.loops);
    try {
      read();
    } catch (const Refusal&) {
      std::tie(nest_, references_, declared_depths_, enclosing_, reader_.loops) = before;
      return false;
    }
    return true;
  }

  void read_sequence(const std::vector<const Syntax*>& items, isl::set where, bool is_body) {
    for (const Syntax* item : items) {
      const bool skips = is_body && item->kind == Syntax::Kind::branch &&
                         item->children.size() == 2 && is_continue((*item)[1]);
      if (const auto skipped = skips ? condition_of(*item, where) : std::nullopt) {
        where = where.subtract(*skipped).coalesce();
      } else {
        read(*item, where);
      }
    }
  }

  void read(const Syntax& code, const isl::set& where, bool is_body = false) {
    using enum Syntax::Kind;
    const bool is_one_macro = code.is_in_macro && !code.has_loop();
    if (code.kind == for_loop && enclosing_.empty()) {
      read_loop(code, where);
    } else if (code.kind == for_loop) {
      if (!succeeds([&] { read_loop(code, where); })) add_statement(code, where);
    } else if ((code.kind == block && !is_one_macro) || code.kind == declarations) {
      std::vector<const Syntax*> items;
      items.reserve(code.children.size());
      for (const Syntax& child : code.children) items.push_back(&child);
      read_sequence(items, where, is_body);
    } else if (code.kind == branch && !is_one_macro) {
      read_branch(code, where);
    } else if (code.kind == declaration) {
      read_declaration(code, where);
    } else {
      add_statement(code, where);
    }
  }

  /// The new code has the model's test in its place, so the user's must have no effect.
  std::optional<isl::set> condition_of(const Syntax& branch, const isl::set& where) {
    return has_effects(branch[0]) ? std::nullopt : reader_.truth_if_affine(branch[0], where);
  }

  void read_branch(const Syntax& code, const isl::set& where) {
    const std::optional<isl::set> condition = condition_of(code, where);
    if (!condition) {
      add_statement(code, where);
      return;
    }
    read(code[1], where.intersect(*condition).coalesce());
    if (code.children.size() > 2) read(code[2], where.subtract(*condition).coalesce());
  }

  /// Of a variable that the new code declares itself. Any other stays in a larger statement.
  void read_declaration(const Syntax& code, const isl::set& where) {
    const Variable& variable = *code.variable;
    const WrittenType& type = variable.written_type;
    const bool is_plain = !variable.is_static && !variable.is_reference && !variable.has_cleanup &&
                          variable.type.bits > 0 && variable.type.bits / 8 <= kLargestLocal &&
                          variable.extents.empty() && variable.type.kind != Type::Kind::record &&
                          variable.type.container == Type::Container::none;
    const bool may_change = !nest_.premises.floating_types.empty() && !variable.type.is_integer();
    const bool has_list = !code.children.empty() && (variable.type.kind == Type::Kind::array ||
                                                     code[0].kind == Syntax::Kind::list);
    if (!is_plain || has_list || !type.has_own_lengths ||
        type.text.find("(unnamed") != std::string::npos || (!type.has_own_base && may_change)) {
      throw Refusal{code.span.begin,
                    fmt::format("the local {} cannot be declared again; declare it before the "
                                "region, or in a loop",
                                variable.name)};
    }
    declared_depths_[&variable] = static_cast<int>(enclosing_.size());
    if (!code.children.empty()) add_statement(code, where);
  }

  void read_loop(const Syntax& code, const isl::set& where) {
    for (const char* name : {"break", "return"}) {
      const Syntax* jump = code[3].find_jump(name);
      if (!jump) continue;
      throw Refusal{jump->span.begin,
                    fmt::format("{} ends the loop, so later iterations may not run; let them all "
                                "run, and note what they find as in `if (test) found = 1`",
                                name)};
    }
    const LoopHead head = [&] {
      const Override reached(reader_.is_reached, true);
      return read_loop_head(reader_, code, where);
    }();
    check_head(code, head.counter);
    const int depth = static_cast<int>(enclosing_.size()) + 1;
    nest_.loops.push_back(
        {&code, head.counter, head.step, head.step < 0, enclosing_,
         head.iterations.unbind_params(counters_tuple(nest_.ctx(), depth, "iteration")),
         head.exits.unbind_params(counters_tuple(nest_.ctx(), depth, "exit"))});
    enclosing_.push_back(static_cast<int>(nest_.loops.size()) - 1);
    reader_.loops.push_back(&code);
    if (grain_ == Grain::coarse || code[3].is_range ||
        !succeeds([&] { read(code[3], head.iterations, true); }))
      add_statement(code[3], head.iterations);
    reader_.loops.pop_back();
    enclosing_.pop_back();
  }

  /// The new loop has a head of its own, so the user's may do nothing but count.
  static void check_head(const Syntax& loop, const Variable* counter) {
    const auto calls_with_effect = [](const Syntax& node) {
      return node.callee && has_effects(node);
    };
    if (loop[0].has(calls_with_effect) || loop[1].has(calls_with_effect) ||
        loop[2].has(calls_with_effect)) {
      throw Refusal{loop.span.begin,
                    "the head of the loop calls a function that does more than to "
                    "compute; compute the bound before the loop"};
    }
    const auto is_needed = [&](const Syntax* start) {
      const Variable* variable = definition_in(start->bare()).variable;
      const auto names_it = [&](const Syntax& node) { return node.variable == variable; };
      return variable != counter && (start->kind != Syntax::Kind::declaration || !variable ||
                                     has_effects(*start) || loop[3].has(names_it));
    };
    if (items_of(loop[2].bare()).size() > 1 ||
        std::ranges::any_of(items_of(loop[0].bare()), is_needed)) {
      throw Refusal{loop.span.begin,
                    "the head of the loop sets more than its counter; set the rest before "
                    "the loop, or compute it from the counter"};
    }
  }

  void check_statement(const Syntax& code) const {
    if (enclosing_.empty() && code.is_loop()) {
      throw Refusal{code.span.begin,
                    code.word +
                        " has no iterations that are known before it starts; only a "
                        "for loop with a counter can have threads"};
    }
    if (enclosing_.empty() && code.hides_a_loop)
      throw Refusal{code.span.begin,
                    code.word + " cannot be analysed; write a for loop with a counter"};
    if (enclosing_.empty() && code.has_loop())
      throw Refusal{
          code.span.begin,
          "the loop lies in a condition on data, an expression or a lambda; mark just the loop"};
    const bool is_body = !enclosing_.empty() && &code == &(*nest_.loops[enclosing_.back()].code)[3];
    for (const char* name : {"break", "continue", "return"}) {
      const Syntax* jump = code.find_jump(name);
      if (jump && !is_body)
        throw Refusal{jump->span.begin,
                      fmt::format("{} leaves the region; end that before it", name)};
    }
    const Syntax& text = code.is_range ? code[1] : code;
    if (!(code.kind == Syntax::Kind::declaration ? code[0] : text).owns_span)
      throw Refusal{code.span.begin, kOneMacro};
  }

  void add_statement(const Syntax& code, const isl::set& where) {
    check_statement(code);
    const std::string name = fmt::format("S{}", first_number_ + nest_.statements.size());
    const isl::multi_id tuple =
        counters_tuple(nest_.ctx(), static_cast<int>(enclosing_.size()), name);
    Statement statement{name, &code, enclosing_, where.unbind_params(tuple)};
    const std::vector<Reference> references = finder_.references_in(statement, where);
    // The new code declares a variable only where it is read or written.
    const Syntax* idle = code.find([&](const Syntax& node) {
      const auto is_of_it = [&](const Reference& r) {
        return nest_.arrays[r.array].root == node.variable;
      };
      return declared_depths_.contains(node.variable) && std::ranges::none_of(references, is_of_it);
    });
    if (idle) throw Refusal{idle->span.begin, "only the address or the size of a local is used"};
    references_.push_back(references);
    nest_.statements.push_back(statement);
  }

  void check_counters() const {
    for (const std::vector<Reference>& references : references_) {
      for (const Reference& reference : references) {
        const Array& array = nest_.arrays[reference.array];
        if (std::ranges::count(nest_.loops, array.root, &SourceLoop::counter) == 0) continue;
        throw Refusal{reference.site->span.begin,
                      fmt::format("the loop counter {} is used outside its loop; use another "
                                  "variable there",
                                  array.name)};
      }
    }
  }

  /// The model takes all pointers in memory to stay as they are.
  void check_pointers() const {
    const auto needs_a_pointer = [](const Array& array) {
      return array.has_rows() || array.path.find("->", 1) != std::string::npos ||
             (!array.path.empty() && array.type.kind == Type::Kind::pointer);
    };
    if (!finder_.store_of_pointers() || std::ranges::none_of(nest_.arrays, needs_a_pointer)) return;
    throw Refusal{finder_.store_of_pointers()->span.begin,
                  "a structure with pointers is stored, which may change one that the loop "
                  "follows; copy that pointer to a local variable before the loop"};
  }

  void settle_premises() {
    BuiltIn built_in = finder_.built_in();
    // An inspector has types and fractions in Clang's words.
    const auto may_be_inspected = [](const Array& array) {
      return !array.is_bounded || array.has_rows();
    };
    if (std::ranges::any_of(nest_.arrays, may_be_inspected))
      built_in = std::max(built_in, BuiltIn::floating_point);
    if (built_in != BuiltIn::nothing)
      nest_.premises = premises_of(*nest_.unit, *nest_.function, nest_.span, built_in);
  }

  Nest& nest_;
  int first_number_;
  Grain grain_;
  Definitions definitions_;
  AffineReader reader_;
  PlaceFinder places_;
  std::map<const Variable*, int> declared_depths_;
  ReferenceFinder finder_{nest_, reader_, places_, definitions_, declared_depths_};
  std::vector<int> enclosing_;
  References references_;
};

/// Up to the semicolon, which Clang does not count as part of an expression statement.
std::size_t end_of_statement(const TranslationUnit& unit, const Syntax& code) {
  constexpr std::string_view kBlanks = " \t\r\n\\";
  const std::string& text = unit.source.text;
  const char last = text[code.span.end - 1];
  if (last == ';' || (last == '}' && code.ends_in_block())) return code.span.end;
  std::size_t next = text.find_first_not_of(kBlanks, code.span.end);
  for (const Span comment : unit.comments) {
    if (comment.begin <= next && next < comment.end)
      next = text.find_first_not_of(kBlanks, comment.end);
  }
  return text[next] == ';' ? next + 1 : code.span.end;
}

}  // namespace

Nest extract_nest(isl::ctx ctx, const TranslationUnit& unit, const Function& function,
                  const std::vector<const Syntax*>& code, int first_number, Grain grain) {
  Nest nest{.unit = &unit,
            .function = &function,
            .code = code,
            .span = {code.front()->span.begin, end_of_statement(unit, *code.back())},
            .assumed = anything(ctx),
            .possible = anything(ctx)};
  check_surroundings(nest);
  nest.premises = premises_of(unit, function, nest.span, BuiltIn::nothing);
  for (const Syntax* item : code) {
    if (!item->owns_span) throw Refusal{item->span.begin, kOneMacro};
  }
  for (Names unsettled;;) {
    try {
      Nest model = nest;
      Extractor(model, first_number, grain, unsettled).run();
      return model;
    } catch (const Unsettled& place) {
      if (!unsettled.insert(place.text).second)
        throw Refusal{nest.span.begin, place.text + " is a constant that the nest changes"};
    }
  }
}

}  // namespace treadle::loops
