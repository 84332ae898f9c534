#include "loops/model/updates.hpp"

#include <algorithm>
#include <array>

#include "loops/model/idioms.hpp"

namespace treadle::loops {
namespace {

using Sites = std::vector<const Syntax*>;

struct Combination {
  std::string op;
  Sites operands;
};

/// The OpenMP reduction that an operator of C belongs to, or nothing.
std::string reduction_of(std::string_view op) {
  if (op == "-") return "+";
  return op == "+" || op == "*" || op == "&" || op == "|" || op == "^" ? std::string(op) : "";
}

/// The leaves of a tree of `op`, but for those that are subtracted.
void add_operands(const Syntax& code, const std::string& op, const Type& type, Sites& operands) {
  const Syntax& node = code.bare();
  if (node.kind != Syntax::Kind::binary || reduction_of(node.word) != op ||
      node.type.kind != type.kind) {
    operands.push_back(&node);
    return;
  }
  add_operands(node[0], op, type, operands);
  if (node.word != "-") add_operands(node[1], op, type, operands);
}

/// Of `test ? chosen : kept`, if it picks the greater or the lesser of the two.
Combination extremum(const Syntax& test, const Syntax& chosen, const Syntax& kept,
                     const Syntax& target) {
  const Syntax& order = test.bare();
  if (!is_ordering(order)) return {};
  // Narrow integers are compared as int, and keep their order.
  const auto has_its_type = [&](const Syntax& side) {
    return side.bare().type.canonical == target.type.canonical;
  };
  if (order[0].type.canonical != target.type.canonical &&
      !std::ranges::all_of(order.children, has_its_type))
    return {};
  for (const int side : {0, 1}) {
    if (!is_same_code(order[side], chosen) || !is_same_code(order[1 - side], kept)) continue;
    const bool picks_greater = (order.word[0] == '>') == (side == 0);
    return {picks_greater ? "max" : "min",
            {&order[0].bare(), &order[1].bare(), &chosen.bare(), &kept.bare()}};
  }
  return {};
}

Combination combination_in(const Syntax& code) {
  using enum Syntax::Kind;
  const Syntax& target = code[0].bare();
  if (code.children.size() == 1) return {"+", {&target}};
  const Syntax& value = code[1].bare();
  // Adding a fraction to an integer rounds at every step.
  if (target.type.is_integer() && !value.type.is_integer()) return {};
  if (code.word != "=") {
    Combination result{reduction_of(code.word.substr(0, code.word.size() - 1)), {&target}};
    if (code.word != "-=") add_operands(value, result.op, target.type, result.operands);
    return result;
  }
  if (value.kind == conditional) return extremum(value[0], value[1], value[2], target);
  constexpr std::array kExtrema{"fmax", "fmaxf", "fmaxl", "fmin", "fminf", "fminl"};
  if (value.kind == call && value.children.size() == 2 &&
      std::ranges::count(kExtrema, value.word) > 0) {
    return {value.word.substr(1, 3), {&value[0].bare(), &value[1].bare()}};
  }
  if (value.kind != binary) return {};
  Combination result{reduction_of(value.word)};
  add_operands(value, result.op, target.type, result.operands);
  return result;
}

void add_update(Statement& statement, const Syntax& assignment, const Combination& combination) {
  const std::vector<Access>& accesses = statement.accesses;
  const Syntax& target = assignment[0].bare();
  // Whatever is stored in a _Bool becomes 0 or 1, which changes all other operations.
  const bool is_associative =
      target.type.bits > 1 || combination.op == "|" || combination.op == "&";
  const auto write = std::ranges::find_if(
      accesses, [&](const Access& access) { return access.writes && access.site == &target; });
  if (combination.op.empty() || !target.type.is_number() || !is_associative ||
      write == accesses.end() ||
      (assignment.word == "=" && std::ranges::any_of(assignment.children, changes_something))) {
    return;
  }
  Update update{combination.op, target.type.is_integer(),
                static_cast<int>(write - accesses.begin())};
  for (int k = 0; k < std::ssize(accesses); ++k) {
    const Access& access = accesses[k];
    if (!access.writes && !access.is_hand_over &&
        std::ranges::count(combination.operands, access.site) > 0)
      update.operands.push_back(k);
  }
  statement.updates.push_back(update);
}

/// Whether `code` is `if (x > m) m = x` or its like.
bool add_extremum(Statement& statement, const Syntax& code) {
  if (code.kind != Syntax::Kind::branch || code.children.size() != 2) return false;
  const Syntax& store = only_statement(code[1]);
  if (!store.is(Syntax::Kind::assignment, "=") || changes_something(code[0])) return false;
  const Syntax& target = store[0].bare();
  const Combination choice = extremum(last_conjunct(code[0]), store[1], target, target);
  if (choice.op.empty()) return false;
  add_update(statement, store, choice);
  return true;
}

}  // namespace

void find_updates(Statement& statement) {
  offer_statements(*statement.code, [&](const Syntax& code) {
    if (code.kind == Syntax::Kind::assignment) add_update(statement, code, combination_in(code));
    return add_extremum(statement, code);
  });
  const auto is_own_write = [](const Access& access) {
    return access.writes && !access.is_hand_over;
  };
  const Syntax& code = statement.code->bare();
  const bool is_guarded = code.kind == Syntax::Kind::branch && code.children.size() == 2;
  if ((is_guarded ? only_statement(code[1]) : code).kind == Syntax::Kind::assignment &&
      statement.updates.size() == 1 && std::ranges::count_if(statement.accesses, is_own_write) == 1)
    statement.update = statement.updates[0];
}

std::string accumulation_in(const Statement& statement, int array, bool reassociate) {
  const std::vector<Access>& accesses = statement.accesses;
  std::set<std::string> ops;
  std::ptrdiff_t explained = 0;
  for (const Update& update : statement.updates) {
    const Access& target = accesses[update.target];
    if (target.array != array) continue;
    const std::ptrdiff_t count = std::ranges::count_if(
        update.operands, [&](int k) { return is_same_place(target, accesses[k]); });
    if (!update.may_reorder(reassociate) || !update.allows_operands(count)) return {};
    ops.insert(update.op);
    explained += 1 + count;
  }
  const bool is_all = explained == std::ranges::count(accesses, array, &Access::array);
  return is_all && ops.size() == 1 ? *ops.begin() : "";
}

}  // namespace treadle::loops
