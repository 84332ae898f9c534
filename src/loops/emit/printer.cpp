#include "loops/emit/printer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/emit/contests.hpp"
#include "loops/emit/copies.hpp"
#include "loops/emit/kernel.hpp"
#include "loops/emit/narrowing.hpp"
#include "loops/emit/pragmas.hpp"
#include "loops/emit/scan.hpp"
#include "loops/emit/size_tests.hpp"
#include "loops/emit/stealing.hpp"

namespace treadle::loops {
namespace {

/// Whether only loops whose bounds ignore `iterator` lie between here and one statement.
bool can_jam(const isl::ast_node& body, const std::string& iterator) {
  const isl::ast_node inner = unmarked(body);
  if (!inner.isa<isl::ast_node_for>()) return inner.isa<isl::ast_node_user>();
  const auto loop = inner.as<isl::ast_node_for>();
  return !Bounds(loop).depend_on(iterator) && can_jam(loop.body(), iterator);
}

/// The loop that `ast` is, if it is one that asks for threads.
const Loop* threaded_loop(const isl::ast_node& ast) {
  if (!ast.isa<isl::ast_node_mark>() ||
      !ast.as<isl::ast_node_mark>().node().isa<isl::ast_node_for>())
    return nullptr;
  const Mark mark = mark_of(ast);
  const Loop& loop = mark.node->loop;
  const bool is_own =
      Bounds(ast.as<isl::ast_node_mark>().node().as<isl::ast_node_for>()).iterator ==
      iterator_name(mark.depth);
  return is_own && !mark.is_body && loop.is_threaded && loop.freedom.is_total() ? &loop : nullptr;
}

/// How many loops from `outer` inwards ask for threads, and have bounds that ignore the others.
int collapsed_depth(isl::ast_node_for outer) {
  std::vector iterators{Bounds(outer).iterator};
  while (threaded_loop(outer.body()) != nullptr) {
    const bool is_rotated = !threaded_loop(outer.body())->rotated_by.empty();
    outer = unmarked(outer.body()).as<isl::ast_node_for>();
    const Bounds bounds(outer);
    if (std::ranges::any_of(iterators,
                            [&](const std::string& name) { return bounds.depend_on(name); }))
      break;
    iterators.push_back(bounds.iterator);
    if (is_rotated) break;
  }
  return static_cast<int>(iterators.size());
}

/// Clang 19 at -O1 lets the lanes of such a `parallel for simd` share one total.
bool sums_and_stores(const Scope& scope) {
  const std::vector<Reduction>& reductions = scope.loop().freedom.reductions;
  const auto is_store = [&](const Access& access) {
    return access.writes && !scope.nest->arrays[access.array].is_private() &&
           std::ranges::count(reductions, access.array, &Reduction::array) == 0;
  };
  return !reductions.empty() &&
         std::ranges::any_of(scope.loops.back()->instances(), [&](const auto& entry) {
           return std::ranges::any_of(scope.nest->statements[entry.first].accesses, is_store);
         });
}

class LoopPrinter {
 public:
  LoopPrinter(const Guard& guard, Variant variant)
      : guard_(guard), variant_(variant), is_reversed_(variant == Variant::reversed) {}

  Lines print(const isl::ast_node& ast, const Scope& scope) const {
    if (does_nothing(ast)) return {};
    if (ast.isa<isl::ast_node_mark>()) return print_mark(ast, scope);
    if (ast.isa<isl::ast_node_for>()) return print_by_size(ast.as<isl::ast_node_for>(), scope);
    if (ast.isa<isl::ast_node_if>()) return print_if(ast.as<isl::ast_node_if>(), scope);
    Lines lines;
    if (ast.isa<isl::ast_node_user>()) {
      for (const Copy& copy : scope.copies) lines += scope.text_of(ast, copy).whole();
    } else {
      for (const isl::ast_node& part : parts_of(ast)) lines += print(part, scope);
    }
    return lines;
  }

 private:
  /// The same, for a place that has braces of its own.
  Lines print_body(const isl::ast_node& ast, const Scope& scope) const {
    if (!ast.isa<isl::ast_node_mark>() || !mark_of(ast).is_body) return print(ast, scope);
    Lines lines = local_declarations(*scope.nest, *mark_of(ast).node);
    return lines += print(ast.as<isl::ast_node_mark>().node(), scope);
  }

  Lines print_mark(const isl::ast_node& ast, Scope scope) const {
    const Mark mark = mark_of(ast);
    const isl::ast_node inner = ast.as<isl::ast_node_mark>().node();
    if (mark.is_body) return braced("", print_body(ast, scope));
    if (mark.node->is_loop()) scope.loops.push_back(mark.node);
    if (mark.node->kind == Node::Kind::side_by_side) return print_side_by_side(inner, scope);
    return print(inner, scope);
  }

  Lines print_if(const isl::ast_node_if& ast, const Scope& scope) const {
    const std::string head = fmt::format("if ({})", scope.expressions.condition(ast.cond()));
    const Lines then = print_body(ast.then_node(), scope);
    return ast.has_else_node() && !does_nothing(ast.else_node())
               ? with_else(braced(head, then), print_body(ast.else_node(), scope))
               : governed(head, then);
  }

  Lines print_side_by_side(const isl::ast_node& ast, Scope scope) const {
    std::vector<isl::ast_node> parts = parts_of(ast);
    if (is_reversed_) std::ranges::reverse(parts);
    const bool forks = parts.size() > 1 && !is_reversed_ && !scope.has_threads;
    const bool shares_loops = std::ranges::any_of(parts, threaded_loop);
    scope.has_threads = scope.has_threads || forks;
    Lines lines;
    for (const isl::ast_node& part : parts) {
      if (!forks) {
        lines += print(part, scope);
      } else if (const Loop* loop = threaded_loop(part)) {
        lines += {fmt::format("#pragma omp for{} nowait", schedule_clause(*loop))};
        lines += print(part, scope);
      } else {
        lines += {shares_loops ? "#pragma omp single nowait" : "#pragma omp section"};
        lines += braced("", print(part, scope));
      }
    }
    if (!forks) return lines;
    Lines all{shares_loops ? "#pragma omp parallel" : "#pragma omp parallel sections"};
    return all += braced("", lines);
  }

  /// A pragma whose `if` fails still costs a system call, too much for a loop that runs often.
  Lines print_by_size(const isl::ast_node_for& ast, Scope scope) const {
    const Loop& loop = scope.loop();
    Lines lines = print_for(ast, scope);
    if (!loop.is_threaded || !loop.is_repeated || is_reversed_) return lines;
    const std::string test = repays_threads(scope.expressions, loop);
    if (test.empty()) return lines;
    scope.has_threads = true;
    return with_else(braced(fmt::format("if ({})", test), lines), print_for(ast, scope));
  }

  Lines print_for(const isl::ast_node_for& ast, Scope scope) const {
    const Bounds bounds(ast);
    const Loop& loop = scope.loop();
    const bool forks = loop.is_threaded && !scope.has_threads;
    const Counting counting = scope.enter(bounds);
    if (const std::optional<Lines> own =
            forks ? print_with_state(ast, counting, scope) : std::nullopt)
      return *own;
    bool is_plain = bounds.step == 1;
    scope.loops.back()->for_each_loop(
        [&](const Node& node) { is_plain = is_plain && !node.loop.is_threaded; });
    if (is_plain && loop.unrolling.copies > 1 && can_jam(ast.body(), bounds.iterator))
      return print_unrolled(ast, counting, scope);
    const bool is_in_registers =
        !loop.unrolling.moves.empty() && scope.loops.back()->body[0].kind == Node::Kind::statement;
    if (!loop.is_threaded && is_in_registers && ast.body().isa<isl::ast_node_user>() &&
        !hides_a_counter(*scope.nest, scope.text_of(ast.body(), {}).statement)) {
      return print_kernel(scope, counting, ast.body(), is_reversed_);
    }

    // Only a kernel has variables for the elements that it sums into.
    const bool is_vector = loop.is_vector && (!is_in_registers || loop.freedom.is_total()) &&
                           (scope.copies.size() == 1 || is_in_registers);
    const bool is_unordered = (loop.is_threaded || is_vector) && loop.freedom.scan == kNone &&
                              loop.freedom.contests.empty();
    Lines lines;
    if (!is_reversed_ && (forks || is_vector))
      lines.push_back(pragma_for(ast, scope, counting, forks, is_vector));
    scope.has_threads = scope.has_threads || forks;
    const bool may_narrow = !is_reversed_ && forks == loop.is_threaded && loop.rotated_by.empty();
    if (may_narrow && is_cast_to_int(ast.body(), counting, scope)) {
      return print_in_both_widths(scope, counting, lines, [&](const Scope& inner) {
        return print_body(ast.body(), inner);
      });
    }
    Lines body = rotation(counting, scope);
    body += print_body(ast.body(), scope);
    return lines +=
           governed((is_reversed_ && is_unordered ? counting.reversed() : counting).header(), body);
  }

  /// Of a loop whose threads keep more than OpenMP's clauses can name. Else nothing.
  std::optional<Lines> print_with_state(const isl::ast_node_for& ast, const Counting& counting,
                                        const Scope& scope) const {
    const Freedom& freedom = scope.loop().freedom;
    if (freedom.scan != kNone) {
      const std::optional<Lines> scan = print_scan(scope, counting, ast.body(), is_reversed_);
      return scan.value_or(governed(counting.header(), print_body(ast.body(), scope)));
    }
    if (is_reversed_) {
      if (freedom.scratch.empty() && freedom.contests.empty()) return std::nullopt;
      return print_with_last_at_end(ast, counting, scope);
    }
    const auto body = [&](const Scope& inner) { return print_body(ast.body(), inner); };
    if (!arrays_with_copies(*scope.nest, scope.loop()).empty())
      return print_with_copies(scope, counting, guard_, variant_ == Variant::openmp, body);
    if (!freedom.contests.empty()) return print_with_contests(ast, counting, scope);
    if (scope.loop().is_balanced && freedom.scratch.empty() && collapsed_depth(ast) == 1)
      return print_with_stealing(scope, counting, body);
    return std::nullopt;
  }

  /// Backwards, but for the last iteration, whose scratch values later code may read.
  Lines print_with_last_at_end(const isl::ast_node_for& ast, const Counting& counting,
                               Scope scope) const {
    scope.has_threads = true;
    const ContestPrinter contests(scope, counting);
    const Lines body = contests.around_share(print_body(ast.body(), scope));
    Counting others = counting.reversed();
    const Counting last{counting.name, others.first, others.first};
    others.first = others.first + others.step;
    Lines lines = governed(others.header(), body);
    return braced(fmt::format("if ({})", counting.is_entered()),
                  contests.around_all(lines += governed(last.header(), body)));
  }

  Lines print_with_contests(const isl::ast_node_for& ast, const Counting& counting,
                            Scope scope) const {
    scope.has_threads = true;
    const ContestPrinter contests(scope, counting);
    Lines loop{shared_loop_pragma(*scope.nest, scope.loop(), counting)};
    loop += governed(counting.header(), print_body(ast.body(), scope));
    Lines lines{"#pragma omp parallel" + if_clause(scope, scope.loop())};
    return contests.around_all(lines += braced("", contests.around_share(loop)));
  }

  static std::string pragma_for(const isl::ast_node_for& ast, const Scope& scope,
                                const Counting& counting, bool forks, bool is_vector) {
    const Loop& loop = scope.loop();
    if (!forks) return "#pragma omp simd" + reduction_clauses(loop);
    const int depth = loop.rotated_by.empty() ? collapsed_depth(ast) : 1;
    return fmt::format(
        "#pragma omp parallel for{}{}{}{}{}{}", is_vector && !sums_and_stores(scope) ? " simd" : "",
        depth > 1 ? fmt::format(" collapse({})", depth) : "", schedule_clause(loop, counting),
        reduction_clauses(loop), private_clauses(*scope.nest, loop), if_clause(scope, loop));
  }

  /// Declares the iteration that a rotated loop is at, and has `scope` use it.
  static Lines rotation(const Counting& counting, Scope& scope) {
    const auto by = std::ranges::find(scope.loops, scope.loop().rotated_by,
                                      [](const Node* node) { return node->loop.name; });
    const auto turn =
        scope.expressions.iterators.find(iterator_name(static_cast<int>(by - scope.loops.begin())));
    if (turn == scope.expressions.iterators.end()) return {};
    const int sign = counting.sign();
    const auto steps_to = [&](const Sum& value) {
      const Sum distance = (value - counting.first) * sign;
      return counting.step == sign
                 ? distance
                 : Sum(fmt::format("({} / {})", distance.operand(), counting.step * sign));
    };
    const Sum steps(fmt::format("TL_MOD({}, {})",
                                (steps_to(Sum(counting.name)) + turn->second).text(),
                                (steps_to(counting.last) + 1).text()));
    const std::string name = scope.declare(counting.name + "_rotated");
    scope.replace_counter(counting, Sum(name));
    return {
        fmt::format("const long {} = {};", name, (counting.first + steps * counting.step).text())};
  }

  Lines print_unrolled(const isl::ast_node_for& ast, const Counting& counting,
                       const Scope& scope) const {
    const int count = scope.loop().unrolling.copies;
    Scope jammed = scope;
    jammed.copies.clear();
    for (Copy copy : scope.copies) {
      for (int k = 0; k < count; ++k) {
        copy[static_cast<int>(scope.loops.size()) - 1] = k;
        jammed.copies.push_back(copy);
      }
    }
    Lines lines{fmt::format("long {} = {};", counting.name, counting.first.text())};
    lines +=
        governed(fmt::format("for (; {}; {})", counting.test(count - 1), counting.advance(count)),
                 print(ast.body(), jammed));
    lines += governed(fmt::format("for (; {}; {})", counting.test(), counting.advance()),
                      print(ast.body(), scope));
    return braced("", lines);
  }

  const Guard& guard_;
  Variant variant_;
  bool is_reversed_;
};

}  // namespace

Lines print_loops(const Nest& nest, const isl::ast_node& ast, const Guard& guard, Variant variant) {
  return LoopPrinter(guard, variant).print(ast, Scope(nest));
}

}  // namespace treadle::loops
