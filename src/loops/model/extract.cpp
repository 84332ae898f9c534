#include "loops/model/extract.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "loops/model/privates.hpp"
#include "loops/model/references.hpp"
#include "loops/model/surroundings.hpp"
#include "loops/model/updates.hpp"

namespace treadle::loops {
namespace {

/// In bytes. A thread may have just 2 MiB of stack, however much the program has.
constexpr int kLargestLocal = 1 << 20;

struct Definition {
  const Variable* variable = nullptr;
  const Syntax* value = nullptr;
};

/// Of `int x = value` or `x = value`.
Definition definition_in(const Syntax& code) {
  if (code.kind == Syntax::Kind::declarations && code.children.size() == 1)
    return definition_in(code[0]);
  if (code.kind == Syntax::Kind::declaration && !code.children.empty())
    return {code.variable, &code[0]};
  if (code.is(Syntax::Kind::assignment, "=")) return {code[0].as_variable(), &code[1]};
  return {};
}

/// Runs `read`, and completes the reason of its refusal with a subject.
template <class Read>
auto reading(std::string_view subject, const Read& read) {
  try {
    return read();
  } catch (Refusal& refusal) {
    refusal.reason = fmt::format("{} {}", subject, refusal.reason);
    throw;
  }
}

class Extractor {
 public:
  Extractor(Nest& nest, int first_number) : nest_(nest), first_number_(first_number) {}

  void run() {
    read_sequence(nest_.code, anything(nest_.ctx()));
    check_counters();
    for (const auto& [text, parameter] : nest_.parameters) {
      const Path path = Path::of(*parameter.site);
      if (path.root) finder_.array_for(path, parameter.type, 0, *parameter.site);
    }
    shape_arrays();
    for (std::size_t s = 0; s < nest_.statements.size(); ++s)
      add_accesses(nest_.statements[s], references_[s]);
    make_temporaries_private(nest_, declared_depths_);
    for (Statement& statement : nest_.statements) find_updates(statement);
  }

 private:
  void read_sequence(const std::vector<const Syntax*>& items, const isl::set& where) {
    std::vector<const Syntax*> flat;
    for (const Syntax* item : items) {
      if (item->kind != Syntax::Kind::declarations) {
        flat.push_back(item);
        continue;
      }
      for (const Syntax& declaration : item->children) flat.push_back(&declaration);
    }
    const auto outer = reader_.abbreviations;
    for (std::size_t k = 0; k < flat.size(); ++k) {
      read(*flat[k], where);
      abbreviate(definition_in(*flat[k]), std::span(flat).subspan(k + 1));
    }
    reader_.abbreviations = outer;
  }

  void abbreviate(Definition definition, std::span<const Syntax* const> rest) {
    const Variable* variable = definition.variable;
    if (!variable || variable->escapes() ||
        !(variable->type.is_integer() || variable->type.is_address()))
      return;
    const auto is_itself = [&](const Syntax& node) { return node.variable == variable; };
    const auto changes_it = [&](const Syntax* code) { return code->assigns(variable); };
    if (definition.value->has(is_itself) || std::ranges::any_of(rest, changes_it)) return;
    // What it is made of must be known now, and not by a later definition.
    const auto is_unknown = [&](const Syntax& node) {
      return node.kind == Syntax::Kind::variable && node.type.kind != Type::Kind::array &&
             reader_.is_written({node.variable, ""}) && !reader_.is_counter(node.variable) &&
             !reader_.abbreviations.contains(node.variable);
    };
    if (!definition.value->has(is_unknown)) reader_.abbreviations[variable] = definition.value;
  }

  void read(const Syntax& code, const isl::set& where) {
    using enum Syntax::Kind;
    const bool is_one_macro = code.is_in_macro && !code.has_loop();
    if (code.kind == for_loop) {
      read_loop(code, where);
    } else if (code.kind == block && !is_one_macro) {
      std::vector<const Syntax*> items;
      items.reserve(code.children.size());
      for (const Syntax& child : code.children) items.push_back(&child);
      read_sequence(items, where);
    } else if (code.kind == branch && !is_one_macro) {
      read_branch(code, where);
    } else if (code.kind == declaration) {
      read_declaration(code, where);
    } else {
      add_statement(code, where);
    }
  }

  void read_branch(const Syntax& code, const isl::set& where) {
    std::optional<isl::set> condition;
    if (code.has_loop()) {
      condition =
          reading("the condition around a loop", [&] { return reader_.truth(code[0], where); });
    } else {
      condition = reader_.truth_if_affine(code[0], where);
    }
    if (!condition) {
      add_statement(code, where);
      return;
    }
    read(code[1], where.intersect(*condition).coalesce());
    if (code.children.size() > 2) read(code[2], where.subtract(*condition).coalesce());
  }

  void read_declaration(const Syntax& code, const isl::set& where) {
    const Variable& variable = *code.variable;
    if (variable.is_static || variable.type.bits == 0 || !variable.extents.empty() ||
        variable.type.kind == Type::Kind::record) {
      throw Refusal{
          code.span.begin,
          fmt::format("the local {} is static, a structure, or of variable length", variable.name)};
    }
    if (variable.type.bits / 8 > kLargestLocal) {
      throw Refusal{code.span.begin,
                    fmt::format("the local {} may not fit the stack of a thread", variable.name)};
    }
    const WrittenType& type = variable.written_type;
    const bool may_change = !nest_.premises.floating_types.empty() && !variable.type.is_integer();
    if (!type.has_own_lengths || type.text.find("(unnamed") != std::string::npos ||
        (!type.has_own_base && may_change)) {
      throw Refusal{code.span.begin,
                    fmt::format("the type of the local {} cannot be written again", variable.name)};
    }
    declared_depths_[&variable] = static_cast<int>(enclosing_.size());
    if (!code.children.empty()) add_statement(code, where);
  }

  std::int64_t step_of(const Syntax& code, const Variable* counter, const isl::set& where) {
    using enum Syntax::Kind;
    const auto amount = [&](const Syntax& node, const std::string& op) {
      return (op[0] == '+' ? 1 : -1) *
             reading("the loop", [&] { return reader_.constant(node, where, "its step"); });
    };
    if (code.kind != assignment || code[0].as_variable() != counter) return 0;
    if (code.children.size() == 1) return code.word == "++" ? 1 : -1;
    if (code.word == "+=" || code.word == "-=") return amount(code[1], code.word);
    const Syntax& sum = code[1].bare();
    if (code.word != "=" || !(sum.is(binary, "+") || sum.is(binary, "-"))) return 0;
    if (sum[0].as_variable() == counter) return amount(sum[1], sum.word);
    return sum.word == "+" && sum[1].as_variable() == counter ? amount(sum[0], sum.word) : 0;
  }

  void read_loop(const Syntax& code, const isl::set& where) {
    const auto [counter, initial] = definition_in(code[0].bare());
    if (!counter || !counter->type.is_integer() || counter->type.is_volatile ||
        reader_.is_counter(counter)) {
      throw Refusal{code[0].span.begin,
                    "the loop does not start by setting one integer counter of its own"};
    }
    if (counter->is_address_taken) {
      throw Refusal{code[0].span.begin,
                    fmt::format("a pointer may lead to the loop counter {}", counter->name)};
    }
    const std::int64_t step = step_of(code[2].bare(), counter, where);
    if (step == 0)
      throw Refusal{code[2].span.begin,
                    "the loop does not step by adding a constant to its counter"};
    reader_.is_in_loop_header = true;
    const int lag = code.is_countdown ? 1 : 0;  // of the body's counter behind the condition's
    const isl::pw_aff start = reading("the start of the loop", [&] {
                                return reader_.value(*initial, where);
                              }).add_constant(-lag);

    const int depth = static_cast<int>(enclosing_.size());
    const isl::pw_aff value = parameter(nest_.ctx(), counter_parameter(depth));
    const isl::pw_aff travelled = value.sub(start).scale(step > 0 ? 1 : -1);
    const isl::pw_aff zero = number(nest_.ctx(), 0);
    const isl::set onward = where.intersect(travelled.ge_set(zero))
                                .intersect(travelled.mod(std::abs(step)).eq_set(zero))
                                .coalesce();
    reader_.counters.push_back(counter);
    const auto truth = [&](const isl::set& reached) {
      return code.is_countdown ? value.ge_set(zero) : reader_.truth(code[1], reached);
    };
    const auto [iterations, exits] =
        reading("the condition of the loop", [&] { return follow(truth, onward, step); });
    reader_.is_in_loop_header = false;
    reader_.exclude(where.subtract(exits.project_out_param(counter_id(depth))), where, code[1],
                    "the loop never ends");
    if (counter->type.is_unsigned || counter->type.bits < 32) {
      reading("the loop counter",
              [&] { reader_.assume_fits(value.add_constant(lag), counter->type, code[2], exits); });
    }

    nest_.loops.push_back({&code, counter, step < 0, enclosing_,
                           exits.unbind_params(counters_tuple(nest_.ctx(), depth + 1, "exit"))});
    enclosing_.push_back(static_cast<int>(nest_.loops.size()) - 1);
    read(code[3], iterations);
    enclosing_.pop_back();
    reader_.counters.pop_back();
  }

  isl::id counter_id(int depth) const {
    return isl::manage(isl_id_alloc(nest_.ctx().get(), counter_parameter(depth).c_str(), nullptr));
  }

  /// Of the counter's values `onward`: those before the condition first fails, and that one.
  /// `truth(reached)` is where it holds.
  template <class Truth>
  std::pair<isl::set, isl::set> follow(const Truth& truth, const isl::set& onward,
                                       std::int64_t step) {
    const isl::id id = counter_id(static_cast<int>(enclosing_.size()));
    const isl::multi_id own =
        isl::space::unit(nest_.ctx()).add_unnamed_tuple(1).multi_id(isl::id_list(id));
    const isl::set holds = truth(onward.subtract(onward)).intersect(onward);
    const isl::set fails = onward.subtract(holds).unbind_params(own);
    const isl::set exits = (step > 0 ? fails.lexmin() : fails.lexmax()).bind(own);
    const isl::map earlier =
        isl::manage((step > 0 ? isl_map_lex_gt : isl_map_lex_lt)(fails.space().release()));
    isl::set iterations = holds;
    // Unless the condition, as i < n does, fails for good and at some point.
    if (!fails.apply(earlier.reverse()).bind(own).is_disjoint(holds) ||
        !holds.project_out_param(id).is_subset(fails.params())) {
      iterations = onward.intersect(exits.unbind_params(own).apply(earlier).bind(own));
    }
    truth(iterations.unite(exits));  // now that it is known where it could wrap
    return {iterations.coalesce(), exits};
  }

  void add_statement(const Syntax& code, const isl::set& where) {
    references_.push_back(finder_.references_in(code, where));
    const bool has_text =
        code.kind == Syntax::Kind::declaration ? code[0].owns_span : code.owns_span;
    if (!has_text) throw Refusal{code.span.begin, "one macro makes this statement and other code"};
    const std::string name = fmt::format("S{}", first_number_ + nest_.statements.size());
    const isl::multi_id tuple =
        counters_tuple(nest_.ctx(), static_cast<int>(enclosing_.size()), name);
    nest_.statements.push_back({name, &code, enclosing_, where.unbind_params(tuple)});
  }

  void check_counters() const {
    for (const std::vector<Reference>& references : references_) {
      for (const Reference& reference : references) {
        const Array& array = nest_.arrays[reference.array];
        if (std::ranges::count(nest_.loops, array.root, &SourceLoop::counter) == 0) continue;
        throw Refusal{reference.site->span.begin,
                      fmt::format("the loop counter {} is used outside its loop", array.name)};
      }
    }
  }

  void shape_arrays() {
    std::vector<std::vector<Reference*>> by_array(nest_.arrays.size());
    for (std::vector<Reference>& references : references_) {
      for (Reference& reference : references) by_array[reference.array].push_back(&reference);
    }
    for (std::size_t a = 0; a < by_array.size(); ++a) {
      nest_.arrays[a].is_written = std::ranges::any_of(by_array[a], &Reference::writes);
      make_subscripts_affine(nest_.arrays[a], by_array[a], reader_);
    }
  }

  void add_accesses(Statement& statement, const std::vector<Reference>& references) const {
    const isl::ctx ctx = nest_.ctx();
    for (const auto& [name, value] : nest_.pinned) {
      if (std::ranges::count(parameters_of(statement.domain), name) == 0) continue;
      statement.domain =
          statement.domain.intersect_params(parameter(ctx, name).eq_set(number(ctx, value)));
    }
    // isl adds and composes affine functions only if they list the same parameters.
    statement.domain = isl::manage(isl_set_align_params(
        isl_set_drop_unused_params(statement.domain.release()), parameter_space(nest_).release()));
    const isl::multi_id tuple = counters_tuple(ctx, statement.depth(), statement.name);
    for (const Reference& reference : references) {
      isl::set elements = isl::manage(isl_set_from_params(reference.where.copy()));
      for (const Polynomial& subscript : reference.subscripts) {
        isl::pw_aff sum = number(ctx, 0);
        for (const Term& term : subscript) sum = sum.add(term.index);
        elements = isl::manage(
            isl_set_flat_product(elements.release(), isl_set_from_pw_aff(sum.release())));
      }
      statement.accesses.push_back({reference.array, reference.writes, reference.is_certain,
                                    reference.site,
                                    elements.unbind_params_insert_domain(tuple)
                                        .intersect_domain(statement.domain)
                                        .coalesce()});
      statement.accesses.back().reads_own_value = reference.reads_own_value;
    }
  }

  Nest& nest_;
  int first_number_;
  AffineReader reader_{nest_};
  ReferenceFinder finder_{nest_, reader_};
  std::vector<int> enclosing_;
  std::vector<std::vector<Reference>> references_;  // of each statement
  std::map<const Variable*, int> declared_depths_;
};

/// Up to the semicolon, which Clang does not count as part of an expression statement.
std::size_t end_of_statement(const TranslationUnit& unit, const Syntax& code) {
  constexpr std::string_view kBlanks = " \t\r\n\\";
  const std::string& text = unit.source.text;
  if (text[code.span.end - 1] == '}' || text[code.span.end - 1] == ';') return code.span.end;
  std::size_t next = text.find_first_not_of(kBlanks, code.span.end);
  for (const Span comment : unit.comments) {
    if (comment.begin <= next && next < comment.end)
      next = text.find_first_not_of(kBlanks, comment.end);
  }
  return text[next] == ';' ? next + 1 : code.span.end;
}

void check_cleanups(const std::vector<const Syntax*>& code) {
  for (const Syntax* item : code) {
    const Syntax* found = item->find([](const Syntax& node) {
      return node.kind == Syntax::Kind::declaration && node.variable->has_cleanup;
    });
    if (!found) continue;
    throw Refusal{found->span.begin,
                  fmt::format("the cleanup of {} may have side effects", found->variable->name)};
  }
}

}  // namespace

Nest extract_nest(isl::ctx ctx, const TranslationUnit& unit, const Function& function,
                  const std::vector<const Syntax*>& code, int first_number) {
  Nest nest{.unit = &unit,
            .function = &function,
            .code = code,
            .span = {code.front()->span.begin, end_of_statement(unit, *code.back())},
            .assumed = anything(ctx),
            .possible = anything(ctx)};
  check_surroundings(nest);
  nest.premises = premises_of(unit, function, nest.span);
  for (const Syntax* item : code) {
    if (!item->owns_span)
      throw Refusal{item->span.begin, "one macro makes this statement and other code"};
  }
  check_cleanups(code);
  Extractor(nest, first_number).run();
  return nest;
}

}  // namespace treadle::loops
