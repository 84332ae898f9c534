// Many processors ask for the same cells at once, yet no cell is touched twice. Requests are sorted
// by cell; then a segmented scan spreads one read to all who asked, or picks one write to win.
#include <cstdint>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

#include <treadle/scan/segmented.hpp>
#include <treadle/scan/sort.hpp>

namespace {

using Vector = std::vector<std::int32_t>;

Vector concurrent_read(const Vector& memory, Vector cells) {
  Vector asker(cells.size());
  std::iota(asker.begin(), asker.end(), 0);
  treadle::radix_sort(cells, asker);

  Vector values(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i == 0 || cells[i] != cells[i - 1]) values[i] = memory[cells[i]];
  }
  treadle::inclusive_scan_by_key(cells, values, values, [](auto first, auto) { return first; });

  Vector answers(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) answers[asker[i]] = values[i];
  return answers;
}

/// Of the values sent to one cell, the largest wins.
void concurrent_write(Vector& memory, Vector cells, Vector values) {
  treadle::radix_sort(cells, values);
  treadle::inclusive_scan_by_key(cells, values, values, treadle::Max{});
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i + 1 == cells.size() || cells[i] != cells[i + 1]) memory[cells[i]] = values[i];
  }
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): an error should end the example
  constexpr std::size_t kCells = 1000;
  constexpr std::size_t kProcessors = 100'000;
  std::mt19937 random(1);
  Vector cells(kProcessors);
  Vector values(kProcessors);
  Vector expected(kCells);
  for (std::size_t i = 0; i < kProcessors; ++i) {
    cells[i] = static_cast<std::int32_t>(random() % kCells);
    values[i] = static_cast<std::int32_t>(random() % 1'000'000);
    expected[cells[i]] = std::max(expected[cells[i]], values[i]);
  }

  Vector memory(kCells);
  concurrent_write(memory, cells, values);
  const Vector answers = concurrent_read(memory, cells);
  bool right = memory == expected;
  for (std::size_t i = 0; i < kProcessors; ++i) right = right && answers[i] == expected[cells[i]];
  std::cout << kProcessors << " writes and reads are " << (right ? "right\n" : "wrong\n");
  return right ? 0 : 1;
}
