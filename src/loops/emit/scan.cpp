#include "loops/emit/scan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/emit/pragmas.hpp"
#include "loops/plan/tuning.hpp"

namespace treadle::loops {
namespace {

struct RunningTotal {
  std::string name;
  Type type;
  std::string type_text;
  Lines declaration;  ///< unless the variable is there already
  Lines update;       ///< changes nothing but the variable
  Lines iteration;    ///< all of one, with the update
};

/// `s[i] = s[i - 1] + x[i]` becomes `total = total + x[i]`, and then `s[i] = total`.
RunningTotal total_in_elements(Scope& scope, const Counting& counting, const isl::ast_node& call) {
  const std::string total = scope.declare("total");
  StatementText update = scope.text_of(call, {});
  const Statement& statement = update.statement;
  const Syntax* target = statement.accesses[statement.update.target].site;
  const Syntax* previous = statement.accesses[scope.loop().freedom.previous[0]].site;
  const std::string element = update.part(*target);
  // In `s[i] += s[i - 1]`, the element itself is what is added.
  const bool is_compound = statement.code->bare().word != "=";
  for (const int k : scope.loop().freedom.previous)
    update.replacements[statement.accesses[k].site] = is_compound ? element : total;
  update.replacements[target] = total;

  Scope at_start = scope;
  at_start.replace_counter(counting, counting.first);
  const std::string start = at_start.text_of(call, {}).part(*previous);
  RunningTotal result{total, target->type, type_text_of(*scope.nest, target->type, start)};
  result.declaration = lines_of(fmt::format("{} {} = {};", result.type_text, total, start), "");
  result.iteration = update.whole();
  result.iteration += lines_of(fmt::format("{} = {};", element, total), "");
  update.has_comments = false;
  result.update = update.whole();
  return result;
}

/// `locals` declares the temporaries, which only the statements that read the total can have.
RunningTotal total_in_scalar(const Scope& scope, const std::vector<isl::ast_node>& calls,
                             const Lines& locals) {
  const Statement& update = scope.nest->statements[scope.loop().freedom.scan];
  const Array& array = scope.nest->arrays[update.accesses[update.update.target].array];
  RunningTotal result{.name = array.variable_name(),
                      .type = array.element,
                      .type_text = type_text_of(*scope.nest, array.element, array.variable_name()),
                      .iteration = locals};
  for (const isl::ast_node& call : calls) {
    StatementText text = scope.text_of(call, {});
    result.iteration += text.whole();
    text.has_comments = false;
    if (&text.statement == &update) result.update = text.whole();
  }
  return result;
}

/// The blocks do not depend on the number of threads, and so neither does the rounding.
class BlockScan {
 public:
  BlockScan(Scope scope, Counting counting, const RunningTotal& total, bool is_reversed)
      : scope_(std::move(scope)),
        counting_(std::move(counting)),
        total_(total),
        is_reversed_(is_reversed) {}

  Lines print() const {
    Lines lines{kScanComment};
    lines += total_.declaration;
    lines += {fmt::format("const long {} = {} / {} + 1;", length_, counting_.distance().operand(),
                          tuning::kScanBlocks * std::abs(counting_.step)),
              fmt::format("{} {}[{}];", sum_type(), totals_, tuning::kScanBlocks + 1),
              fmt::format("{}[0] = {};", totals_, total_.name)};

    Lines reduce{fmt::format("{} {} = {};", sum_type(), total_.name, neutral())};
    reduce += over_one_block(total_.update);
    lines += over_blocks(reduce += {fmt::format("{} = {};", total_at(1), total_.name)});

    lines += governed(blocks().header(), {fmt::format("{} = {};", total_at(1), combination())});

    Lines scan{fmt::format("{} {} = {};", total_.type_text, total_.name, total_at(0))};
    lines += over_blocks(scan += over_one_block(total_.iteration));
    if (total_.declaration.empty())
      lines += {fmt::format("{} = {}[{}];", total_.name, totals_, tuning::kScanBlocks)};
    return lines;
  }

 private:
  const std::string& op() const {
    return scope_.nest->statements[scope_.loop().freedom.scan].update.op;
  }

  /// The total of a block may overflow although no running total does, so it wraps.
  std::string sum_type() const {
    const bool may_overflow = total_.type.is_integer() && (op() == "+" || op() == "*");
    if (!may_overflow) return total_.type_text;
    if (total_.type.bits > 64) return "unsigned __int128";
    return total_.type.bits > 32 ? "unsigned long" : "unsigned";
  }

  /// The other operations may take the starting total any number of times.
  std::string neutral() const {
    if (op() == "+" || op() == "^") return "0";
    return op() == "*" ? "1" : totals_ + "[0]";
  }

  std::string total_at(int offset) const {
    return fmt::format("{}[{}]", totals_, (Sum(block_) + offset).text());
  }

  std::string combination() const {
    if (op() != "min" && op() != "max")
      return fmt::format("{} {} {}", total_at(0), op(), total_at(1));
    return fmt::format("TL_{}({}, {})", op() == "min" ? "MIN" : "MAX", total_at(1), total_at(0));
  }

  Counting blocks() const { return {block_, Sum(0), Sum(tuning::kScanBlocks - 1)}; }

  Lines over_blocks(const Lines& body) const {
    if (is_reversed_) return braced(blocks().reversed().header(), body);
    Lines lines{"#pragma omp parallel for schedule(static)" + if_clause(scope_, scope_.loop())};
    return lines += braced(blocks().header(), body);
  }

  Lines over_one_block(const Lines& body) const {
    const Sum first = counting_.first + Sum(block_ + " * " + length_) * counting_.step;
    const Sum last = first + (Sum(length_) + -1) * counting_.step;
    const Sum end(fmt::format("TL_{}({}, {})", counting_.step > 0 ? "MIN" : "MAX", last.text(),
                              counting_.last.text()));
    return governed(Counting{counting_.name, first, end, counting_.step}.header(), body);
  }

  Scope scope_;
  Counting counting_;
  const RunningTotal& total_;
  bool is_reversed_;
  std::string block_ = scope_.declare("block");
  std::string length_ = scope_.declare("block_length");
  std::string totals_ = scope_.declare("block_totals");
};

}  // namespace

std::optional<Lines> print_scan(Scope scope, const Counting& counting, isl::ast_node body,
                                bool is_reversed) {
  Lines locals;
  if (body.isa<isl::ast_node_mark>() && mark_of(body).is_body) {
    locals = local_declarations(*scope.nest, *mark_of(body).node);
    body = body.as<isl::ast_node_mark>().node();
  }
  const std::vector<isl::ast_node> calls = parts_of(body);
  const auto is_call = [](const isl::ast_node& node) { return node.isa<isl::ast_node_user>(); };
  if (calls.size() != scope.loops.back()->body.size() || !std::ranges::all_of(calls, is_call))
    return std::nullopt;
  if (calls.size() == 1 && !locals.empty()) return std::nullopt;
  const RunningTotal total = calls.size() > 1 ? total_in_scalar(scope, calls, locals)
                                              : total_in_elements(scope, counting, calls[0]);
  return braced(fmt::format("if ({})", counting.is_entered()),
                BlockScan(std::move(scope), counting, total, is_reversed).print());
}

}  // namespace treadle::loops
