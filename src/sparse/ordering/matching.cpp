#include "sparse/ordering/matching.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <functional>
#include <utility>

#include "core/supervision.hpp"

namespace treadle::detail {
namespace {

/// The cost of a zero, and the distance of a column that has not been reached.
constexpr int kNever = INT_MAX / 2;

/// The assignment problem for the costs -floor(log2 |a(i, j)|), by shortest augmenting paths. The
/// reduced cost, which is the cost less both exponents, is never negative, and is zero on the
/// matching. Whole costs leave many ties, which end most searches early.
class Assignment {
 public:
  Assignment(const Pattern& a, std::vector<int> costs)
      : a_(a),
        costs_(std::move(costs)),
        found_{std::vector(a.rows, -1), std::vector(a.rows, kNever), std::vector(a.rows, kNever)},
        owners_(a.rows, -1),
        distances_(a.rows, kNever),
        parents_(a.rows) {}

  Matching solve() && {
    constexpr int kRowsPerCheckpoint = 256;
    match_greedily();
    for (int i = 0; i < a_.rows; ++i) {
      if (i % kRowsPerCheckpoint == 0) Supervision::checkpoint();
      if (found_.columns[i] < 0) augment_from(i);
    }
    for (int spare = 0; int& j : found_.columns) {
      while (j < 0 && owners_[spare] >= 0) ++spare;
      if (j < 0) j = spare++;
    }
    return std::move(found_);
  }

 private:
  using Candidate = std::pair<int, int>;  // a distance and its column

  int reduced_cost(int row, std::int64_t k) const {
    if (costs_[k] == kNever) return kNever;
    return costs_[k] - found_.column_exponents[a_.columns[k]] - found_.row_exponents[row];
  }

  void match_greedily() {
    auto& [columns, of_rows, of_columns] = found_;
    for (std::int64_t k = 0; k < a_.nonzeros(); ++k) {
      of_columns[a_.columns[k]] = std::min(of_columns[a_.columns[k]], costs_[k]);
    }
    std::ranges::replace(of_columns, kNever, 0);
    for (int i = 0; i < a_.rows; ++i) {
      int least = kNever;
      of_rows[i] = 0;
      for (auto k = a_.offsets[i]; k < a_.offsets[i + 1]; ++k)
        least = std::min(least, reduced_cost(i, k));
      if (least == kNever) continue;
      of_rows[i] = least;
      // Of equals the diagonal, which keeps a pattern symmetric.
      for (auto k = a_.offsets[i]; k < a_.offsets[i + 1]; ++k) {
        const int j = a_.columns[k];
        if (owners_[j] < 0 && reduced_cost(i, k) == 0 && (columns[i] < 0 || j == i)) columns[i] = j;
      }
      if (columns[i] >= 0) owners_[columns[i]] = i;
    }
  }

  void relax(int row, int distance) {
    for (auto k = a_.offsets[row]; k < a_.offsets[row + 1]; ++k) {
      const int j = a_.columns[k];
      const int through_row = distance + reduced_cost(row, k);
      if (through_row >= std::min(distances_[j], nearest_free_.first)) continue;
      if (distances_[j] == kNever) seen_.push_back(j);
      distances_[j] = through_row;
      parents_[j] = row;
      if (owners_[j] < 0) {
        nearest_free_ = {through_row, j};
      } else if (through_row == distance) {
        nearest_.push_back(j);
      } else {
        heap_.emplace_back(through_row, j);
        std::ranges::push_heap(heap_, std::greater());
      }
    }
  }

  /// Dijkstra's search for the nearest free column.
  void search(int start) {
    seen_.clear();
    heap_.clear();
    nearest_.clear();
    nearest_free_ = {kNever, -1};
    relax(start, 0);
    std::size_t next = 0;
    for (int distance = 0; distance < nearest_free_.first;) {
      if (next < nearest_.size()) {
        relax(owners_[nearest_[next++]], distance);
        continue;
      }
      if (heap_.empty()) return;
      std::ranges::pop_heap(heap_, std::greater());
      const auto [least, j] = heap_.back();
      heap_.pop_back();
      distance = least;
      if (distances_[j] == least) nearest_.push_back(j);
    }
  }

  void augment_from(int start) {
    search(start);
    const auto [length, end] = nearest_free_;
    if (end < 0) {
      // No later path can end beyond these either, so they are never searched again.
      for (const int j : seen_) distances_[j] = -kNever;
      return;
    }
    found_.row_exponents[start] += length;
    for (const int j : seen_) {
      const int slack = length - std::exchange(distances_[j], kNever);
      if (slack <= 0) continue;
      found_.column_exponents[j] -= slack;
      found_.row_exponents[owners_[j]] += slack;
    }
    for (int j = end; j >= 0;) {
      const int row = owners_[j] = parents_[j];
      j = std::exchange(found_.columns[row], j);
    }
  }

  Pattern a_;
  std::vector<int> costs_;  // of each entry
  Matching found_;
  std::vector<int> owners_;  // the row of each column, or -1

  // Of the search at hand.
  std::vector<int> distances_;  // of the columns
  std::vector<int> parents_;    // the row through which each was reached
  std::vector<int> seen_;
  std::vector<int> nearest_;  // a queue of those at the least distance
  std::vector<Candidate> heap_;
  Candidate nearest_free_;
};

}  // namespace

template <Scalar T>
Matching heaviest_matching(const Rows<T>& a) {
  std::vector<int> costs(a.nonzeros());
  std::transform(a.values, a.values + a.nonzeros(), costs.begin(),
                 [](T value) { return value == T{} ? kNever : -std::ilogb(max_norm(value)); });
  return Assignment(a, std::move(costs)).solve();
}

TREADLE_INSTANTIATE_FUNCTION(heaviest_matching);

}  // namespace treadle::detail
