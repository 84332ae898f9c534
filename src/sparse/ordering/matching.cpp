#include "sparse/ordering/matching.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>

namespace treadle::detail {
namespace {

/// The assignment problem for the costs -log2 |a(i, j)|, by shortest augmenting paths. The reduced
/// cost, which is the cost less both exponents, is never negative, and is zero on the matching.
class Assignment {
 public:
  Assignment(const Pattern& a, std::vector<double> costs)
      : a_(a),
        costs_(std::move(costs)),
        found_{std::vector(a.rows, -1), std::vector(a.rows, HUGE_VAL),
               std::vector(a.rows, HUGE_VAL)},
        owners_(a.rows, -1),
        distances_(a.rows, HUGE_VAL),
        parents_(a.rows) {}

  std::optional<Matching> solve() && {
    if (!match_greedily()) return std::nullopt;
    for (int i = 0; i < a_.rows; ++i) {
      if (found_.columns[i] < 0 && !augment_from(i)) return std::nullopt;
    }
    return std::move(found_);
  }

 private:
  using Candidate = std::pair<double, int>;  // a column and its distance

  double reduced_cost(int row, std::int64_t k) const {
    return costs_[k] - found_.column_exponents[a_.columns[k]] - found_.row_exponents[row];
  }

  /// Returns false if a row or a column has no nonzero.
  bool match_greedily() {
    auto& [columns, of_rows, of_columns] = found_;
    for (std::int64_t k = 0; k < a_.nonzeros(); ++k) {
      of_columns[a_.columns[k]] = std::min(of_columns[a_.columns[k]], costs_[k]);
    }
    if (std::ranges::count(of_columns, HUGE_VAL) > 0) return false;
    for (int i = 0; i < a_.rows; ++i) {
      for (auto k = a_.offsets[i]; k < a_.offsets[i + 1]; ++k) {
        of_rows[i] = std::min(of_rows[i], costs_[k] - of_columns[a_.columns[k]]);
      }
      if (of_rows[i] == HUGE_VAL) return false;
      for (auto k = a_.offsets[i]; k < a_.offsets[i + 1] && columns[i] < 0; ++k) {
        if (owners_[a_.columns[k]] >= 0 || reduced_cost(i, k) > 0) continue;
        columns[i] = a_.columns[k];
        owners_[a_.columns[k]] = i;
      }
    }
    return true;
  }

  /// Dijkstra's search for the nearest free column. Returns false if there is none.
  bool augment_from(int start) {
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
    std::vector<int> seen;
    Candidate nearest_free{HUGE_VAL, -1};
    const auto relax = [&](int row, double distance) {
      for (auto k = a_.offsets[row]; k < a_.offsets[row + 1]; ++k) {
        const int j = a_.columns[k];
        const double through_row = distance + std::max(0.0, reduced_cost(row, k));
        if (through_row >= std::min(distances_[j], nearest_free.first)) continue;
        if (distances_[j] == HUGE_VAL) seen.push_back(j);
        distances_[j] = through_row;
        parents_[j] = row;
        if (owners_[j] < 0) {
          nearest_free = {through_row, j};
        } else {
          queue.emplace(through_row, j);
        }
      }
    };
    relax(start, 0);
    while (!queue.empty() && queue.top().first < nearest_free.first) {
      const auto [distance, j] = queue.top();
      queue.pop();
      if (distance == distances_[j]) relax(owners_[j], distance);
    }
    const auto [length, end] = nearest_free;
    if (end < 0) return false;

    found_.row_exponents[start] += length;
    for (const int j : seen) {
      const double slack = length - std::exchange(distances_[j], HUGE_VAL);
      if (slack <= 0) continue;
      found_.column_exponents[j] -= slack;
      found_.row_exponents[owners_[j]] += slack;
    }
    for (int j = end; j >= 0;) {
      const int row = owners_[j] = parents_[j];
      j = std::exchange(found_.columns[row], j);
    }
    return true;
  }

  Pattern a_;
  std::vector<double> costs_;  // of each entry
  Matching found_;
  std::vector<int> owners_;        // the row of each column, or -1
  std::vector<double> distances_;  // of the columns, in the search at hand
  std::vector<int> parents_;       // the row through which each was reached
};

}  // namespace

template <Scalar T>
std::optional<Matching> heaviest_matching(const Rows<T>& a) {
  std::vector<double> costs(a.nonzeros());
  std::transform(a.values, a.values + a.nonzeros(), costs.begin(),
                 [](T value) { return -std::log2(double{std::abs(value)}); });
  return Assignment(a, std::move(costs)).solve();
}

TREADLE_INSTANTIATE_FUNCTION(heaviest_matching);

}  // namespace treadle::detail
