#include "loops/model/selections.hpp"

#include <algorithm>
#include <optional>

#include "loops/model/idioms.hpp"

namespace treadle::loops {
namespace {

/// Whether `challenger` is `incumbent` with the new value of `store` in place of its target.
bool is_rival(const Syntax& challenger, const Syntax& incumbent, const Syntax& store) {
  const Syntax& a = challenger.bare();
  const Syntax& b = incumbent.bare();
  if (is_same_code(b, store[0])) return is_same_code(a, store[1]);
  if (b.children.empty()) return is_same_code(a, b);
  return a.kind == b.kind && a.word == b.word && a.type.canonical == b.type.canonical &&
         std::ranges::equal(a.children, b.children, [&](const Syntax& first, const Syntax& second) {
           return is_rival(first, second, store);
         });
}

/// Whether the key, once stored, compares as its value did.
bool keeps_its_rank(const Syntax& store, const Syntax& incumbent) {
  const std::string& type = store[0].type.canonical;
  return store[1].bare().type.canonical == type ||
         (is_same_code(incumbent, store[0]) && incumbent.type.canonical == type);
}

/// Whether `value` cannot fail wherever `challenger` has just been evaluated.
bool is_safe_after(const Syntax& value, const Syntax& challenger) {
  using enum Syntax::Kind;
  const Syntax& code = value.bare();
  const auto is_it = [&](const Syntax& node) { return is_same_code(node, code); };
  if (code.kind == literal || (challenger.has(is_it) && !challenger.has(&Syntax::is_choice)))
    return true;
  if (code.is_place())
    return code.owner() && !code.has([](const Syntax& node) {
      return node.kind == subscript || (node.variable && node.variable->is_reference);
    });
  const bool divides = code.type.is_integer() && (code.word == "/" || code.word == "%");
  const bool is_operation = code.kind == unary || code.kind == cast || code.kind == conditional ||
                            (code.kind == binary && !divides);
  return is_operation && std::ranges::all_of(code.children, [&](const Syntax& part) {
           return is_safe_after(part, challenger);
         });
}

std::vector<const Syntax*> statements_of(const Syntax& arm) {
  const Syntax& code = only_statement(arm);
  if (code.kind != Syntax::Kind::block) return items_of(code);
  std::vector<const Syntax*> items;
  for (const Syntax& child : code.children)
    std::ranges::copy(items_of(child), std::back_inserter(items));
  return items;
}

class SelectionFinder {
 public:
  SelectionFinder(const Statement& statement, const Nest& nest, const Definitions& definitions)
      : accesses_(statement.accesses), nest_(nest), definitions_(definitions) {}

  std::optional<Selection> selection_in(const Syntax& code) const {
    if (const int target = target_of(code); target != kNone) return Selection{{target}, &code[1]};
    if (code.kind != Syntax::Kind::branch || code.children.size() != 2) return std::nullopt;
    const Syntax& test = last_conjunct(code[0]).bare();
    if (!is_ordering(test) || changes_something(test)) return std::nullopt;
    const std::vector<const Syntax*> items = statements_of(code[1]);
    for (const Syntax* store : items) {
      for (const int side : {0, 1}) {
        if (std::optional<Selection> found = keyed_by(*store, test, side))
          return with_companions(*std::move(found), items, test[1 - side]);
      }
    }
    return std::nullopt;
  }

 private:
  int access_at(const Syntax& site, bool writes) const {
    const auto found = std::ranges::find_if(accesses_, [&](const Access& access) {
      return access.site == &site && access.writes == writes && !access.is_hand_over;
    });
    return found == accesses_.end() ? kNone : static_cast<int>(found - accesses_.begin());
  }

  /// Whether its text means the same after the loop, but for the value of the array `own`.
  bool is_fixed(const Syntax& code, int own) const {
    const Array& array = nest_.arrays[own];
    const auto names_another = [&](const Syntax& node) {
      return node.variable && definitions_.changes(node.variable) &&
             !(array.is_variable() && node.variable == array.root);
    };
    const auto reads_another = [&](const Syntax& node) {
      const auto is_changing = [&](const Access& access) {
        return access.site == &node && access.array != own && nest_.arrays[access.array].is_written;
      };
      return std::ranges::any_of(accesses_, is_changing);
    };
    return code.owns_span && !has_effects(code) && !code.has(names_another) &&
           !code.has_deep(reads_another);
  }

  /// Of `place = value` under a condition on the data: the access. Else kNone.
  int target_of(const Syntax& store) const {
    if (!store.is(Syntax::Kind::assignment, "=") || !store[0].type.is_number()) return kNone;
    const int target = access_at(store[0], true);
    const bool fits = target != kNone && !accesses_[target].is_certain &&
                      is_fixed(store[0], accesses_[target].array);
    return fits ? target : kNone;
  }

  /// If `store` sets the key that this `side` of the test has.
  std::optional<Selection> keyed_by(const Syntax& store, const Syntax& test, int side) const {
    const int key = target_of(store);
    const Syntax& incumbent = test[side];
    if (key == kNone || !is_rival(test[1 - side], incumbent, store) ||
        !keeps_its_rank(store, incumbent) || !is_fixed(incumbent, accesses_[key].array))
      return std::nullopt;
    Selection selection{
        .targets = {key}, .value = &store[1], .incumbent = &incumbent, .order = test.word};
    if (side == 0) selection.order[0] = test.word[0] == '<' ? '>' : '<';
    incumbent.walk([&](const Syntax& node) {
      const int read = access_at(node, false);
      if (read != kNone && node.owns_span && is_same_code(node, store[0]))
        selection.key_reads.push_back(read);
    });
    return selection.key_reads.empty() ? std::nullopt : std::optional(selection);
  }

  Selection with_companions(Selection selection, const std::vector<const Syntax*>& items,
                            const Syntax& challenger) const {
    for (const Syntax* item : items) {
      const int target = target_of(*item);
      if (target == selection.targets[0]) continue;
      if (target != kNone && is_safe_after((*item)[1], challenger)) {
        selection.targets.push_back(target);
      } else {
        selection.does_more = true;
      }
    }
    return selection;
  }

  const std::vector<Access>& accesses_;
  const Nest& nest_;
  const Definitions& definitions_;
};

bool are_alike(const Contest::Entry& first, const Contest::Entry& second) {
  const Selection& a = *first.selection;
  const Selection& b = *second.selection;
  if (a.order != b.order || a.targets.size() != b.targets.size()) return false;
  for (std::size_t k = 0; k < a.targets.size(); ++k) {
    if (first.target(k).array != second.target(k).array ||
        !is_same_code(*first.target(k).site, *second.target(k).site))
      return false;
  }
  return !a.incumbent || is_same_code(*a.incumbent, *b.incumbent);
}

}  // namespace

void find_selections(Statement& statement, const Nest& nest, const Definitions& definitions) {
  const SelectionFinder finder(statement, nest, definitions);
  offer_statements(*statement.code, [&](const Syntax& code) {
    const std::optional<Selection> selection = finder.selection_in(code);
    if (selection) statement.selections.push_back(*selection);
    return selection.has_value();
  });
}

Contest contest_for(const Nest& nest, const std::vector<int>& statements, int array) {
  Contest contest;
  for (const int s : statements) {
    const Statement& statement = nest.statements[s];
    const auto is_it = [&](int target) { return statement.accesses[target].array == array; };
    for (const Selection& selection : statement.selections) {
      if (std::ranges::any_of(selection.targets, is_it))
        contest.entries.push_back({&statement, &selection});
    }
  }
  if (contest.entries.empty()) return {};
  const Contest::Entry first = contest.entries[0];
  for (std::size_t k = 0; k < first.selection->targets.size(); ++k) {
    const Access& target = first.target(k);
    if (target.stands_for != kNone || std::ranges::count(contest.arrays, target.array) > 0)
      return {};
    contest.arrays.push_back(target.array);
  }
  // Each thread starts from the key, which only a variable is sure to have.
  const Array& key = nest.arrays[contest.arrays[0]];
  if (first.selection->incumbent && key.variable_name().empty()) return {};

  std::ptrdiff_t unexplained = 0;
  for (const int s : statements) {
    for (const int a : contest.arrays)
      unexplained += std::ranges::count(nest.statements[s].accesses, a, &Access::array);
  }
  for (const Contest::Entry& entry : contest.entries) {
    if (entry.selection->does_more || !are_alike(first, entry)) return {};
    unexplained -= std::ssize(entry.selection->targets) + std::ssize(entry.selection->key_reads);
  }
  return unexplained == 0 ? contest : Contest();
}

}  // namespace treadle::loops
