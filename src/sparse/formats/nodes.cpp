#include "sparse/formats/nodes.hpp"

#include <array>

#include "sparse/formats/candidate.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

bool repeats_row_above(const Pattern& a, std::int64_t row) {
  return row > 0 && row < a.rows && a.length(row) > 0 &&
         std::ranges::equal(a.columns_of(row), a.columns_of(row - 1));
}

/// The block size that suits the commonest length of a run of equal rows.
int modal_size(const Pattern& a) {
  constexpr std::int64_t kLongestRun = 2 * kMaxBlockSize;
  std::array<int, kLongestRun + 1> votes{};
  const std::int64_t samples = std::min(tuning::kInodeSamples, a.rows);
  for (std::int64_t s = 0; s < samples; ++s) {
    std::int64_t first = sample_at(s, samples, a.rows);
    std::int64_t end = first + 1;
    while (end - first < kLongestRun && repeats_row_above(a, first)) --first;
    while (end - first < kLongestRun && repeats_row_above(a, end)) ++end;
    ++votes[end - first];
  }
  const std::int64_t length = std::ranges::max_element(votes) - votes.begin();
  return static_cast<int>(ceil_div(length, ceil_div(length, kMaxBlockSize)));
}

}  // namespace

std::optional<Nodes> Nodes::inodes(const Pattern& a, const Team& team) {
  Nodes found(a.rows, modal_size(a));
  if (found.size_ == 1) return std::nullopt;

  std::vector<std::uint8_t> repeats(a.rows + 1);
  for_rows(a, team, [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row) repeats[row] = repeats_row_above(a, row) ? 1 : 0;
  });

  // Each node takes as many whole runs as fit, or else a part of one.
  auto cut = std::make_shared<Cut>(Cut{.starts = {0, found.size_}});
  cut->nodes.resize(found.size_, 0);
  for (std::int64_t start = found.size_; start < a.rows; start = cut->starts.back()) {
    const std::int64_t furthest = std::min(a.rows, start + found.size_);
    std::int64_t end = furthest;
    while (end > start && repeats[end] != 0) --end;
    cut->starts.push_back(static_cast<std::int32_t>(end > start ? end : furthest));
    cut->nodes.resize(cut->starts.back(), static_cast<std::int32_t>(cut->starts.size() - 2));
  }
  const auto on_the_grid = [&](std::int32_t start) {
    return start % found.size_ == 0 || start == a.rows;
  };
  if (std::ranges::all_of(cut->starts, on_the_grid)) return std::nullopt;
  found.cut_ = std::move(cut);
  return found;
}

}  // namespace treadle::detail
