#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "presentation.hpp"

namespace treadle::loops {
namespace {

/// One line for the kinds of dependence that have all else in common.
std::string dependence_lines(const std::vector<DependenceNote>& dependences) {
  std::vector<std::pair<std::string, std::set<std::string>>> rows;
  for (const DependenceNote& d : dependences) {
    const std::string key =
        fmt::format("{} -> {}  {}  ({})", d.source, d.sink, d.array, fmt::join(d.distance, ","));
    const auto known =
        std::ranges::find_if(rows, [&](const auto& row) { return row.first == key; });
    (known == rows.end() ? rows.emplace_back(key, std::set<std::string>()) : *known)
        .second.insert(d.kind);
  }
  std::size_t width = 0;
  for (const auto& [key, kinds] : rows) width = std::max(width, key.size());
  std::string text = rows.empty() ? "  none\n" : "";
  for (const auto& [key, kinds] : rows)
    text += fmt::format("  {:{}}  {}\n", key, width, fmt::join(kinds, ", "));
  return text;
}

std::string equations_text(const std::vector<Equation>& equations) {
  std::string text;
  for (const Equation& equation : equations) {
    text += fmt::format("{}{} with {}", text.empty() ? "" : ", ", equation.subject, equation.text);
  }
  return text;
}

std::string partition_lines(const NestNote& nest) {
  std::string text;
  for (const Partition& partition : nest.partitions) {
    if (nest.partitions.size() > 1) {
      text += fmt::format("  {} apart from the rest{}\n", fmt::join(partition.statements, ", "),
                          partition.splits.empty() ? "" : ", and within that:");
    }
    for (const Split& split : partition.splits) {
      text +=
          fmt::format("{}part c runs {}{}{}\n", nest.partitions.size() > 1 ? "    " : "  ",
                      equations_text(split.iterations), split.elements.empty() ? "" : "; it owns ",
                      equations_text(split.elements));
    }
    if (partition.splits.size() > 1) text += "  and any combination of these, such as tiles\n";
  }
  if (text.empty()) text = "  none\n";
  if (!nest.to_replicate.empty())
    text += fmt::format("  with a copy of {} for each part, all statements can be split\n",
                        fmt::join(nest.to_replicate, ", "));
  return text;
}

std::string nest_text(const std::string& file, const NestNote& nest) {
  std::string text = fmt::format("{}:{}:{}: a nest in {}\n\nStatements\n", file, nest.place.line,
                                 nest.place.column, nest.function);
  for (const StatementNote& statement : nest.statements) {
    text += fmt::format("  {}({})  {}\n", statement.name, fmt::join(statement.loops, ","),
                        statement.text);
  }
  if (!nest.private_variables.empty())
    text += fmt::format("  private: {}\n", fmt::join(nest.private_variables, ", "));
  text +=
      "\nDependences, with their distances\n" + dependence_lines(nest.dependences) + "\nLoops\n";
  for (const LoopNote& loop : nest.loops) {
    text +=
        fmt::format("  {:{}}{} (line {}): {}{}{}\n", "", 2 * loop.depth, loop.name, loop.place.line,
                    loop.verdict, loop.reason.empty() ? "" : "; ", loop.reason);
  }
  text +=
      "\nPartitions that need no communication (elements are [r][s]...)\n" + partition_lines(nest);
  if (!nest.checks.empty())
    text += fmt::format("\nThis holds, and a rewritten nest runs, where\n  {}\n",
                        fmt::join(nest.checks, "\n  "));
  if (!nest.inspections.empty())
    text += fmt::format("\nA pass over the data must show that\n  {}\n",
                        fmt::join(nest.inspections, "\n  "));
  return text;
}

}  // namespace

std::string as_text(const std::string& file, const Explanation& explanation) {
  std::string text;
  for (const NestNote& nest : explanation.nests)
    text += (text.empty() ? "" : "\n") + nest_text(file, nest);
  return text;
}

}  // namespace treadle::loops
