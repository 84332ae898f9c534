#include "loops/model/selections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "loops/model/affine.hpp"
#include "loops/model/idioms.hpp"
#include "loops/model/ranking.hpp"

namespace treadle::loops {
namespace {

std::vector<const Syntax*> statements_of(const Syntax& arm) {
  const Syntax& code = only_statement(arm);
  return code.kind == Syntax::Kind::block ? items_within(code) : items_of(code);
}

class SelectionFinder {
 public:
  SelectionFinder(const Statement& statement, Nest& nest, const Definitions& definitions)
      : statement_(statement),
        accesses_(statement.accesses),
        nest_(nest),
        definitions_(definitions) {}

  std::optional<Selection> selection_in(const Syntax& code) {
    if (const int target = target_of(code); target != kNone) return Selection{{target}, &code[1]};
    if (code.kind != Syntax::Kind::branch) return std::nullopt;
    std::vector<const Syntax*> tests;
    code[0].walk([&](const Syntax& node) {
      if (is_ordering(node)) tests.insert(tests.begin(), &node);
    });
    for (const Syntax* test : tests) {
      for (const Syntax* store : statements_of(code[1])) {
        for (const int side : {0, 1}) {
          if (std::optional<Selection> found = keyed_by(*store, *test, side))
            return completed(*std::move(found), code, *test, *store);
        }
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
             (!array.is_variable() || node.variable != array.root);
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
    // A call in the place would run under the threads' lock.
    if (store[0].has([](const Syntax& node) { return node.kind == Syntax::Kind::call; }) ||
        store[1].has([](const Syntax& node) { return node.kind == Syntax::Kind::jump; }))
      return kNone;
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
        !incumbent.type.is_number() || !is_fixed(incumbent, accesses_[key].array))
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

  /// Of `p = i`, with a counter of another type: whether the run-time check can see to it.
  bool assume_fits(const Syntax& store) {
    const Type& type = store[0].type;
    for (int k = 0; k < statement_.depth() && type.is_integer() && type.bits >= 32; ++k) {
      if (nest_.loops[statement_.loops[k]].counter != store[1].as_variable()) continue;
      const isl::set domain =
          statement_.domain.bind(counters_tuple(nest_.ctx(), statement_.depth(), statement_.name));
      const isl::pw_aff counter = parameter(nest_.ctx(), counter_parameter(k));
      const isl::set trouble =
          without_counters(domain.subtract(within_type(counter, type.bits, type.is_unsigned)));
      if (without_counters(domain).is_subset(trouble)) return false;
      nest_.assumed = nest_.assumed.subtract(trouble).coalesce();
      return true;
    }
    return false;
  }

  /// With the other stores of its branch, and its flaw.
  Selection completed(Selection selection, const Syntax& branch, const Syntax& test,
                      const Syntax& store) {
    const Syntax& incumbent = *selection.incumbent;
    const Syntax& challenger = test[&incumbent == &test[0] ? 1 : 0];
    bool only_stores = true;
    for (const Syntax* item : statements_of(branch[1])) {
      if (item == &store) continue;
      const int target = target_of(*item);
      only_stores = only_stores && target != kNone && is_safe_after((*item)[1], challenger);
      if (target != kNone) selection.targets.push_back(target);
    }
    const auto flawed = [&](const char* how) {
      selection.flaw =
          fmt::format("the `if` that finds a better {} {}", nest_.unit->source[store[0].span], how);
      return selection;
    };
    if (branch.children.size() > 2)
      return flawed("has an `else`; give each test an `if` of its own");
    if (&last_conjunct(branch[0]).bare() != &test || changes_something(test))
      return flawed(
          "does more than to compare with it last; put other tests before that with `&&`, "
          "and start from a first candidate");
    if (!only_stores)
      return flawed(
          "does more than to store numbers that cannot fail; note just the index there, "
          "and do the rest after the loop");
    if (!keeps_its_rank(store, incumbent) &&
        !(is_only_a_subscript(store[0], incumbent) && assume_fits(store)))
      return flawed("converts what it stores there; give both one type");
    return selection;
  }

  const Statement& statement_;
  const std::vector<Access>& accesses_;
  Nest& nest_;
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
  return !a.has_key() || is_same_code(*a.incumbent, *b.incumbent);
}

}  // namespace

void find_selections(Statement& statement, Nest& nest, const Definitions& definitions) {
  SelectionFinder finder(statement, nest, definitions);
  offer_statements(*statement.code, [&](const Syntax& code) {
    const std::optional<Selection> selection = finder.selection_in(code);
    if (selection) statement.selections.push_back(*selection);
    return selection && selection->flaw.empty();
  });
}

Contest contest_for(const Nest& nest, const std::vector<int>& statements, int array) {
  Contest contest;
  for (const int s : statements) {
    const Statement& statement = nest.statements[s];
    for (const Selection* selection : statement.selections_of(array))
      contest.entries.push_back({&statement, selection});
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
  if (first.selection->has_key() && key.variable_name().empty()) return {};

  std::ptrdiff_t unexplained = 0;
  for (const int s : statements) {
    for (const int a : contest.arrays)
      unexplained += std::ranges::count(nest.statements[s].accesses, a, &Access::array);
  }
  for (const Contest::Entry& entry : contest.entries) {
    if (!entry.selection->flaw.empty() || !are_alike(first, entry)) return {};
    unexplained -= std::ssize(entry.selection->targets) + std::ssize(entry.selection->key_reads);
  }
  return unexplained == 0 ? contest : Contest();
}

}  // namespace treadle::loops
