#include "dist/components.hpp"

#include <numeric>

#include "core/doubled.hpp"

namespace treadle::detail {
namespace {

/// Union-find, in which the least member stands for its set.
class DisjointSets {
 public:
  explicit DisjointSets(std::int64_t size) : parents_(size), count_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::int64_t count() const { return count_; }

  std::int32_t find(std::int32_t i) {
    while (parents_[i] != i) i = parents_[i] = parents_[parents_[i]];
    return i;
  }

  void unite(std::int32_t i, std::int32_t j) {
    if (parents_[i] == parents_[j]) return;
    i = find(i);
    j = find(j);
    parents_[std::max(i, j)] = std::min(i, j);
    count_ -= i != j ? 1 : 0;
  }

 private:
  Buffer<std::int32_t> parents_;
  std::int64_t count_;
};

/// The columns of a row's largest entry, and of its first and last strong ones; -1 if it is empty.
struct Sample {
  std::int32_t largest;
  std::int32_t first;
  std::int32_t last;
};

template <Scalar T>
Sample sample_of(const Rows<T>& a, std::int64_t i) {
  const auto size = [](T value) { return magnitude(value); };
  const std::span values(a.values + a.offsets[i], a.length(i));
  const auto largest = std::ranges::max_element(values, {}, size);
  if (largest == values.end() || *largest == T{}) return {-1, -1, -1};
  const double least = Components::kStrong * size(*largest);
  const auto is_strong = [&](T value) { return size(value) >= least && value != T{}; };
  const auto column = [&](const T& value) { return a.columns[&value - a.values]; };
  return {column(*largest), column(*std::ranges::find_if(values, is_strong)),
          column(*std::find_if(values.rbegin(), values.rend(), is_strong))};
}

/// Whether the rows that have more than one strong entry are all in one set.
bool are_joined(const Buffer<Sample>& samples, DisjointSets& sets) {
  std::int32_t joined = -1;
  return std::ranges::all_of(samples, [&](const Sample& row) {
    if (row.first == row.last) return true;
    if (joined < 0) joined = sets.find(row.largest);
    return sets.find(row.largest) == joined;
  });
}

/// Numbers the parts that span ranks, alike on all, and returns how many they are. `numbers` is by
/// the column that stands for a set. Each rank learns all pairs of sets that share a ghost.
std::int32_t number_shared(DisjointSets& sets, const IndexMap& map, Buffer<std::int32_t>& numbers) {
  const auto columns = static_cast<std::int32_t>(numbers.size());
  const auto name_of = [rank = map.comm().rank()](std::int32_t set) { return rank * 0x1p31 + set; };
  std::vector<double> names(columns);
  for (std::int32_t j = 0; j < columns; ++j) names[j] = name_of(sets.find(j));
  map.update_ghosts(names.data());
  std::vector<std::array<double, 2>> pairs;
  for (std::int32_t j = columns - std::ssize(map.ghosts()); j < columns; ++j) {
    pairs.push_back({name_of(sets.find(j)), names[j]});
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  const std::vector<double> links =
      map.comm().all_gather_v({reinterpret_cast<const double*>(pairs.data()), 2 * pairs.size()});

  names = links;
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  const auto index_of = [&](double name) {
    return static_cast<std::int32_t>(std::ranges::lower_bound(names, name) - names.begin());
  };
  DisjointSets shared(std::ssize(names));
  for (std::size_t k = 0; k < links.size(); k += 2) {
    shared.unite(index_of(links[k]), index_of(links[k + 1]));
  }
  std::vector<std::int32_t> parts(names.size());
  std::int32_t count = 0;
  for (std::int32_t k = 0; k < std::ssize(names); ++k) {
    parts[k] = shared.find(k) == k ? count++ : parts[shared.find(k)];
    const double set = names[k] - name_of(0);
    if (0 <= set && set < columns) numbers[static_cast<std::int64_t>(set)] = parts[k];
  }
  return count;
}

}  // namespace

template <Scalar T>
Components::Components(const DistCsr<T>& matrix, const Team& team)
    : comm_(matrix.comm()),
      team_(team_for(matrix.local, team)),
      rows_(matrix.local.rows),
      columns_(matrix.column_map.owned()),
      of_rows_(matrix.local.rows) {
  const Rows<T>& a = matrix.local;
  Buffer<Sample> samples(a.rows);
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      samples[i] = sample_of(a, i);
      of_rows_[i] = samples[i].largest;
    }
  });
  // The samples mostly show that there is one part, which saves a serial pass over the entries.
  DisjointSets sets(a.cols);
  for (const auto& [largest, first, last] : samples) {
    if (first == last) continue;
    sets.unite(largest, first);
    sets.unite(largest, last);
  }
  is_strongly_linked_ = matrix.is_whole() && (sets.count() == 1 || are_joined(samples, sets));
  for (std::int64_t i = 0; i < a.rows && sets.count() > 1; ++i) {
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      if (a.values[k] != T{}) sets.unite(of_rows_[i], a.columns[k]);
    }
  }
  if (matrix.is_whole() && sets.count() == 1 && std::ranges::count(of_rows_, -1) == 0) {
    count_ = 1;
    of_rows_ = {};
    return;
  }
  of_columns_ = Buffer<std::int32_t>(a.cols, -1);
  if (!matrix.is_whole()) count_ = shared_ = number_shared(sets, matrix.column_map, of_columns_);
  for (std::int32_t j = 0; j < a.cols; ++j) {
    std::int32_t& part = of_columns_[sets.find(j)];
    if (part < 0) part = static_cast<std::int32_t>(count_++);
    of_columns_[j] = part;
  }
  for (std::int32_t& anchor : of_rows_) {
    anchor = anchor < 0 ? static_cast<std::int32_t>(count_++) : of_columns_[anchor];
  }
}

void Components::combine_ranks(double* totals, std::size_t per_part,
                               const std::function<double(double, double)>& combine) const {
  const std::size_t count = shared_ * per_part;
  const std::vector<double> all = comm_.all_gather_v({totals, count});
  std::fill_n(totals, count, 0);
  for (std::size_t k = 0; k < all.size(); ++k) {
    totals[k % count] = combine(totals[k % count], all[k]);
  }
}

#define TREADLE_INSTANTIATE(T) template Components::Components(const DistCsr<T>&, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
