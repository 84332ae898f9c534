#include "sparse/ordering/strong_components.hpp"

#include <climits>
#include <numeric>
#include <vector>

namespace treadle::detail {

// Tarjan's depth-first search, with its own stack.
StrongComponents find_strong_components(const Pattern& a, std::span<const int> diagonal_rows) {
  struct Visit {
    int column;
    int number;  // its place among the open columns, from 1
    int lowest;  // that it reaches
    std::int64_t next;
  };
  constexpr int kClosed = INT_MAX;
  StrongComponents found{Buffer<int>(a.cols)};
  Buffer<int> numbers(a.cols, 0);
  std::vector<int> open;
  std::vector<Visit> path;
  const auto enter = [&](int j) {
    open.push_back(j);
    numbers[j] = static_cast<int>(open.size());
    path.push_back({j, numbers[j], numbers[j], a.offsets[diagonal_rows[j]]});
  };
  for (int root = 0; root < a.cols; ++root) {
    if (numbers[root] == 0) enter(root);
    while (!path.empty()) {
      Visit& at = path.back();
      const std::int64_t end = a.offsets[diagonal_rows[at.column] + 1];
      for (; at.next < end && numbers[a.columns[at.next]] != 0; ++at.next)
        at.lowest = std::min(at.lowest, numbers[a.columns[at.next]]);
      if (at.next < end) {
        enter(a.columns[at.next]);
        continue;
      }
      numbers[at.column] = at.lowest;
      for (; at.lowest == at.number && std::ssize(open) >= at.number; open.pop_back()) {
        numbers[open.back()] = kClosed;
        found.of_columns[open.back()] = found.count;
      }
      found.count += at.lowest == at.number ? 1 : 0;
      path.pop_back();
    }
  }
  return found;
}

StrongComponents find_strong_components(const Pattern& a) {
  Buffer<int> rows(a.rows);
  std::iota(rows.begin(), rows.end(), 0);
  return find_strong_components(a, rows);
}

}  // namespace treadle::detail
