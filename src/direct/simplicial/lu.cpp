#include "direct/simplicial/lu.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "direct/symbolic/analysis.hpp"

namespace treadle::detail {

/// One factorisation with a search for pivots. Until it ends, U is numbered by the columns of A.
template <Scalar W>
class SimplicialLu<W>::Search {
 public:
  Search(SimplicialLu& lu, const ScaledRows<W>& a, const NumericOptions& options)
      : lu_(lu), a_(a), options_(options), lower_(lu.lower_), upper_(lu.upper_) {
    std::ranges::copy(lu.rows_, lu.columns_.begin());
    for (int k = 0; k < a.rows; ++k) places_[lu.rows_[k]] = k;
    std::ranges::fill(lu.steps_, -1);
    lu.dense_weight_ = tuning::kFirstDenseWeight;
    for (SparseTriangle<W>* triangle : {&lower_, &upper_}) {
      triangle->columns.clear();
      triangle->values.clear();
    }
  }

  /// Returns false if a pivot was null.
  bool run() {
    bool is_regular = true;
    for (int k = 0; k < a_.rows; ++k) {
      do {
        find_pattern(k);
        make_room();
        subtract_rows(k);
      } while (postpones(k));
      is_regular &= choose_pivot(k);
      prune(k);
      if (work_ > tuning::kCheckpointCycles) look_in(k);
    }
    for (int& column : upper_.columns) column = lu_.steps_[column];
    return is_regular;
  }

 private:
  struct Visit {
    int step;
    const int* next;  // of the columns of its row
    const int* end;
  };

  /// The earlier steps that row k reaches, each after those that reach it, and its other columns.
  void find_pattern(int k) {
    reached_.clear();
    free_.clear();
    const int mark = ++mark_;
    int* const marks = marks_.data();
    const std::span<const int> own = a_.columns_of(lu_.rows_[k]);
    for (Visit at{-1, own.data(), own.data() + own.size()};;) {
      while (at.next != at.end) {
        const int column = *at.next++;
        if (marks[column] == mark) continue;
        marks[column] = mark;
        const int step = lu_.steps_[column];
        if (step < 0) {
          free_.push_back(column);
          continue;
        }
        path_.push_back(at);
        at = {step, upper_.columns.data() + upper_.offsets[step],
              upper_.columns.data() + searched_ends_[step]};
      }
      if (path_.empty()) break;
      reached_.push_back(at.step);
      at = path_.back();
      path_.pop_back();
    }
    std::ranges::reverse(reached_);
  }

  void make_room() {
    const double foreseen = lu_.cost_.entries / 2;
    for (const auto& [triangle, more] :
         {std::pair(&lower_, reached_.size()), std::pair(&upper_, free_.size())}) {
      const std::size_t had = triangle->values.capacity();
      if (triangle->values.size() + more <= had) continue;
      const std::size_t size = std::max(
          {static_cast<std::size_t>(foreseen), had + had / 2, triangle->values.size() + more});
      const auto beyond = [&](std::size_t entries) {
        return (sizeof(W) + sizeof(int)) * std::max(0.0, static_cast<double>(entries) - foreseen);
      };
      if (options_.pivoting.limits_fill &&
          static_cast<double>(size) >
              tuning::kMostSimplicialGrowth * foreseen + tuning::kLittleFill) {
        throw TooMuchFill();
      }
      options_.on_growth(beyond(size));
      triangle->values.reserve(size);
      triangle->columns.reserve(size);
      options_.on_growth(-beyond(had));
    }
  }

  void subtract_rows(int k) {
    const int row = lu_.rows_[k];
    for (auto at = a_.offsets[row]; at < a_.offsets[row + 1]; ++at)
      x_[a_.columns[at]] = a_.scaled(row, at);
    for (const int step : reached_) {
      const W factor = std::exchange(x_[lu_.columns_[step]], W{});
      lower_.columns.push_back(step);
      lower_.values.push_back(factor);
      for (auto at = upper_.offsets[step]; at < upper_.offsets[step + 1]; ++at)
        x_[upper_.columns[at]] -= times(factor, upper_.values[at]);
      work_ += 3.0 * static_cast<double>(upper_.offsets[step + 1] - upper_.offsets[step]) + 50;
    }
    lower_.offsets[k + 1] = std::ssize(lower_.values);
  }

  /// A dense column for a pivot would fill all later rows. A row that has no other goes last
  /// instead, and fills only itself.
  bool postpones(int k) {
    if (!has_dense_ || k + 1 >= unpostponed_) return false;
    std::array<double, 2> largest{};
    for (const int column : free_) {
      double& most = largest[lu_.is_dense_[column] ? 1 : 0];
      most = std::max(most, max_norm(x_[column]));
    }
    if (largest[0] >= lu_.dense_weight_ * largest[1]) return false;
    lu_.dense_weight_ =
        std::max(lu_.dense_weight_ * tuning::kDenseWeightDecay, tuning::kLeastDenseWeight);
    for (const int column : free_) x_[column] = W{};
    lower_.columns.resize(lower_.offsets[k]);
    lower_.values.resize(lower_.offsets[k]);
    std::rotate(&lu_.rows_[k], &lu_.rows_[k + 1], lu_.rows_.end());
    --unpostponed_;
    return true;
  }

  /// Takes the column that is next in line if it will do. Returns false if all are null.
  bool choose_pivot(int k) {
    const auto size = [&](int column) {
      const double own = max_norm(x_[column]);
      if (!(own > tuning::kNullPivot)) return 0.0;
      return lu_.is_dense_[column] && k + 1 < unpostponed_ ? lu_.dense_weight_ * own : own;
    };
    const int next = lu_.columns_[k];
    int column = free_.empty() ? next : std::ranges::max(free_, {}, size);
    if (size(next) >= (lu_.is_dense_[next] ? 1 : options_.pivoting.threshold) * size(column))
      column = next;
    const bool is_null = size(column) == 0;
    places_[lu_.columns_[places_[column]] = next] = places_[column];
    lu_.columns_[k] = column;
    lu_.steps_[column] = k;
    lu_.set_pivot(k, is_null ? W{} : x_[column]);
    for (const int other : free_) {
      const W value = std::exchange(x_[other], W{});
      if (other == column || is_null) continue;
      upper_.columns.push_back(other);
      upper_.values.push_back(times(value, lu_.inverse_pivots_[k]));
    }
    searched_ends_[k] = upper_.offsets[k + 1] = std::ssize(upper_.values);
    return !is_null;
  }

  /// Eisenstat and Liu: a row that holds the new pivot's column reaches its later ones through it.
  void prune(int k) {
    if (lu_.pivots_[k].value == W{}) return;  // which has dropped its row
    for (const int step : reached_) {
      if (is_pruned_[step]) continue;
      std::int64_t kept = upper_.offsets[step];
      const std::int64_t end = upper_.offsets[step + 1];
      int* const columns = upper_.columns.data();
      if (std::find(columns + kept, columns + end, lu_.columns_[k]) == columns + end) continue;
      for (std::int64_t at = kept; at < end; ++at) {
        if (lu_.steps_[columns[at]] < 0) continue;
        std::swap(columns[at], columns[kept]);
        std::swap(upper_.values[at], upper_.values[kept++]);
      }
      searched_ends_[step] = kept;
      is_pruned_[step] = true;
    }
  }

  void look_in(int k) {
    work_ = 0;
    const auto entries = static_cast<double>(lower_.offsets[k + 1] + upper_.offsets[k + 1]);
    options_.look_in(std::min(1.0, entries / lu_.cost_.entries));
  }

  SimplicialLu& lu_;
  const ScaledRows<W>& a_;
  const NumericOptions& options_;
  SparseTriangle<W>& lower_;
  SparseTriangle<W>& upper_;
  Buffer<W> x_{a_.rows, W{}};
  Buffer<int> places_{a_.rows};  // of each column that is not yet a pivot, in `columns_`
  Buffer<int> marks_{a_.rows, -1};
  Buffer<std::int64_t> searched_ends_{a_.rows};  // of the rows of U
  std::vector<bool> is_pruned_ = std::vector<bool>(a_.rows);
  std::vector<Visit> path_;
  std::vector<int> reached_;
  std::vector<int> free_;
  bool has_dense_ = std::ranges::count(lu_.is_dense_, true) > 0;
  int mark_ = 0;
  int unpostponed_ = static_cast<int>(a_.rows);
  double work_ = 0;  // in cycles, since the last checkpoint
};

template <Scalar W>
void SimplicialLu<W>::set_pivot(int step, W pivot) {
  this->pivots_[step] = {pivot, rows_[step], columns_[step]};
  inverse_pivots_[step] = pivot == W{} ? W{1} : reciprocal(pivot);
}

template <Scalar W>
void SimplicialLu<W>::compute(const ScaledRows<W>& a, const NumericOptions& options) {
  can_refactor_ = can_refactor_ && refactor(a, options);
  if (can_refactor_) return;
  has_twin_.clear();
  if (this->pivots_.empty()) {
    columns_ = steps_ = Buffer<int>(a.rows, 0);
    for (const int column : std::span(a.columns, a.nonzeros())) ++steps_[column];
    const double dense = dense_length(static_cast<double>(a.rows));
    is_dense_.resize(a.rows);
    for (int j = 0; j < a.rows; ++j) is_dense_[j] = steps_[j] > dense;
    lower_.offsets = upper_.offsets = Buffer<std::int64_t>(a.rows + 1, 0);
    inverse_pivots_ = Buffer<W>(a.rows);
    this->pivots_ = Buffer<Pivot<W>>(a.rows);
  }
  can_refactor_ = Search(*this, a, options).run();
}

// Only the indices are sorted, since the values are about to be replaced.
template <Scalar W>
void SimplicialLu<W>::find_twins() {
  const auto row_of = [](SparseTriangle<W>& triangle, std::int64_t k) {
    return std::span(triangle.columns.data() + triangle.offsets[k],
                     triangle.columns.data() + triangle.offsets[k + 1]);
  };
  has_twin_.assign(rows_.size(), 0);
  for (auto k = rows_.size(); k-- > 0;) {
    const std::span<int> own = row_of(upper_, k);
    std::ranges::sort(row_of(lower_, k));
    std::ranges::sort(own);
    has_twin_[k] = !own.empty() && own.front() == k + 1 &&
                   std::ranges::equal(own.subspan(1), row_of(upper_, k + 1));
  }
}

/// Computes row k of L, and subtracts from x the rows of U that it names.
template <Scalar W>
void SimplicialLu<W>::subtract_known_rows(int k, W* __restrict x) {
  const int* const columns = upper_.columns.data();
  const W* const values = upper_.values.data();
  for (auto in_l = lower_.offsets[k], last = lower_.offsets[k + 1]; in_l < last; ++in_l) {
    const int step = lower_.columns[in_l];
    const W factor = lower_.values[in_l] = std::exchange(x[step], W{});
    const std::int64_t begin = upper_.offsets[step];
    const std::int64_t end = upper_.offsets[step + 1];
    if (has_twin_[step] == 0 || step + 1 == k) {
      for (auto at = begin; at < end; ++at) x[columns[at]] -= times(factor, values[at]);
      continue;
    }
    const W second = lower_.values[++in_l] =
        std::exchange(x[step + 1], W{}) - times(factor, values[begin]);
    for (auto at = begin + 1, twin = end; at < end; ++at, ++twin)
      x[columns[at]] -= times(factor, values[at]) + times(second, values[twin]);
  }
}

template <Scalar W>
bool SimplicialLu<W>::refactor(const ScaledRows<W>& a, const NumericOptions& options) {
  const double threshold = options.pivoting.threshold;
  // A pivot that was barely good enough should not fail at the least change.
  const double most =
      threshold < tuning::kStrictThreshold ? tuning::kPivotSlack / threshold : 1 / threshold;
  if (has_twin_.empty()) find_twins();
  auto held = work_space_.borrow(a.rows);
  W* __restrict const x = held.data();
  std::fill_n(x, a.rows, W{});
  const std::int64_t* const starts = upper_.offsets.data();
  const int* const columns = upper_.columns.data();
  W* const values = upper_.values.data();
  for (int k = 0; k < a.rows; ++k) {
    options.look_in_at_row(k, a.rows);
    const int row = rows_[k];
    for (auto at = a.offsets[row]; at < a.offsets[row + 1]; ++at)
      x[steps_[a.columns[at]]] = a.scaled(row, at);
    subtract_known_rows(k, x);
    const W pivot = std::exchange(x[k], W{});
    if (!(max_norm(pivot) > tuning::kNullPivot)) return false;
    set_pivot(k, pivot);
    const W inverse = inverse_pivots_[k];
    for (auto at = starts[k]; at < starts[k + 1]; ++at) {
      values[at] = times(std::exchange(x[columns[at]], W{}), inverse);
      if (max_norm(values[at]) <= most) continue;
      if (!is_dense_[columns_[columns[at]]] || !(dense_weight_ * max_norm(values[at]) <= most))
        return false;
    }
  }
  return true;
}

template <Scalar W>
void SimplicialLu<W>::solve_steps(int begin, int end, W* x, std::int64_t stride, Trans trans,
                                  W* work) const {
  const auto y = [=](int step) -> W& { return work[step - begin]; };
  const auto rest = [&](W sum, const SparseTriangle<W>& of, int k) {
    for (auto at = of.offsets[k]; at < of.offsets[k + 1]; ++at)
      sum -= times(of.values[at], y(of.columns[at]));
    return sum;
  };
  const auto spread = [&](W value, const SparseTriangle<W>& of, int k) {
    for (auto at = of.offsets[k]; at < of.offsets[k + 1]; ++at)
      y(of.columns[at]) -= times(of.values[at], value);
  };
  if (trans == Trans::none) {
    for (int k = begin; k < end; ++k)
      y(k) = times(rest(x[rows_[k] * stride], lower_, k), inverse_pivots_[k]);
    for (int k = end; k-- > begin;) x[columns_[k] * stride] = y(k) = rest(y(k), upper_, k);
  } else {
    for (int k = begin; k < end; ++k) y(k) = x[columns_[k] * stride];
    for (int k = begin; k < end; ++k) spread(y(k), upper_, k);
    for (int k = end; k-- > begin;)
      spread(x[rows_[k] * stride] = times(y(k), inverse_pivots_[k]), lower_, k);
  }
}

template <Scalar W>
void SimplicialLu<W>::solve(const Block<W>& x, Trans trans, Sweeps /*sweeps*/,
                            const Team& team) const {
  const auto entries = std::ssize(lower_.values) + std::ssize(upper_.values);
  team.one_a_processor()
      .sized_for(tuning::kSimplicialSolveCycles * entries * x.rows)
      .for_each(x.rows, [&](std::int64_t v) {
        solve_steps(0, x.cols, x.data + v, x.stride, trans, work_space_.borrow(x.cols).data());
      });
}

TREADLE_INSTANTIATE_WIDE_CLASS(SimplicialLu);

}  // namespace treadle::detail
