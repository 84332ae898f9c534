#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "presentation.hpp"

namespace treadle::loops {

std::string as_table(const std::string& file, const std::vector<Rows>& groups) {
  std::vector<Remark> rows;
  for (const auto& [label, remarks] : groups) {
    for (const Remark& remark : remarks) {
      rows.push_back(remark);
      rows.back().text.insert(0, label);
    }
  }
  if (rows.empty()) return file + ": no function has a loop that does anything\n";
  std::ranges::stable_sort(rows, {}, [](const Remark& row) { return row.place.line; });
  // Two nests on one line may have the same outcome.
  const auto repeated = std::ranges::unique(
      rows, {}, [](const Remark& row) { return std::pair(row.place.line, row.text); });
  rows.erase(repeated.begin(), repeated.end());
  const std::string heading = "function";
  std::size_t width = heading.size();
  std::set<std::string> all;
  std::set<std::string> threaded;
  for (const Remark& row : rows) {
    width = std::max(width, row.function.size());
    all.insert(row.function);
    if (row.has_threads) threaded.insert(row.function);
  }
  std::string text = fmt::format("{:{}}  {:>5}  {}\n", heading, width, "line", "outcome");
  for (const Remark& row : rows)
    text += fmt::format("{:{}}  {:>5}  {}\n", row.function, width, row.place.line, row.text);
  return text + fmt::format("{}: threads in {} of the {} function{} with loops\n", file,
                            threaded.size(), all.size(), all.size() == 1 ? "" : "s");
}

}  // namespace treadle::loops
