#include "sparse/formats/cluster_layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

/// Gives columns their local numbers as they come, by open addressing.
class Numbering {
 public:
  Numbering(std::vector<std::int32_t>& globals, std::int64_t most)
      : globals_(globals), slots_(2 * std::bit_ceil<std::uint64_t>(most), kFree) {}

  std::uint16_t operator()(std::int32_t column) {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    for (std::uint64_t hash = column * kGoldenRatio >> 40;; ++hash) {
      std::uint16_t& slot = slots_[hash & (slots_.size() - 1)];
      if (slot == kFree) {
        globals_.push_back(column);
        return slot = static_cast<std::uint16_t>(globals_.size() - 1);
      }
      if (globals_[slot] == column) return slot;
    }
  }

 private:
  static constexpr std::uint16_t kFree = kMaxClusterColumns;

  std::vector<std::int32_t>& globals_;
  std::vector<std::uint16_t> slots_;
};

template <Scalar T>
T half(T value) {
  return value * Real<T>{0.5};
}

}  // namespace

std::int64_t ClusterPattern::bytes(std::int64_t value_bytes) const {
  return stored() * (2 + value_bytes) + 4 * std::ssize(globals) + 2 * std::ssize(rows) +
         std::ssize(groups) * std::int64_t{sizeof(ClusterGroup)};
}

template <Scalar T>
ClusterLayout<T>::ClusterLayout(const Rows<T>& a, std::span<const std::int32_t> rows,
                                Pairing pairing)
    : a_(a), pattern_{.own_rows = std::ssize(rows)} {
  std::int32_t entries = 0;
  rows_.reserve(rows.size());
  for (const std::int32_t row : rows) {
    rows_.push_back({a.offsets[row], entries, static_cast<std::uint16_t>(a.length(row))});
    entries += rows_.back().length;
  }
  columns_ = Buffer<std::uint16_t>(entries);
  roles_ = Buffer<Role>(entries, Role::single);
  number_columns(rows);
  if (!fits()) return;
  find_pairs(pairing);
  pair_diagonals(pairing);
  add_groups(Role::pair);
  add_groups(Role::single);
}

template <Scalar T>
void ClusterLayout<T>::number_columns(std::span<const std::int32_t> rows) {
  constexpr std::int64_t kRowsAhead = 8;
  Numbering number_of(pattern_.globals,
                      std::min(kMaxClusterColumns, columns_.size() + std::ssize(rows)));
  for (const std::int32_t row : rows) number_of(row);
  for (std::int64_t i = 0; i < pattern_.own_rows && fits(); ++i) {
    const std::int64_t ahead = rows_[std::min(i + kRowsAhead, pattern_.own_rows - 1)].first_entry;
    prefetch<2 * kCacheLine>(a_.columns + ahead, 0);
    prefetch<3 * kCacheLine>(a_.values + ahead, 0);
    const LocalRow row = rows_[i];
    for (int k = 0; k < row.length && fits(); ++k) {
      columns_[row.start + k] = number_of(a_.columns[row.first_entry + k]);
    }
  }
}

/// A pair belongs to the later of its two rows. Rows come in rising order, and so do the mirror
/// images that they look for in each earlier row.
template <Scalar T>
void ClusterLayout<T>::find_pairs(Pairing pairing) {
  std::vector<std::uint16_t> passed(pattern_.own_rows);
  for (std::int64_t i = 0; i < pattern_.own_rows; ++i) {
    const LocalRow row = rows_[i];
    const std::int32_t diagonal = pattern_.globals[i];
    int pairs = 0;
    int k = 0;
    for (; k < row.length && a_.columns[row.first_entry + k] < diagonal; ++k) {
      const std::int64_t j = columns_[row.start + k];
      if (j >= pattern_.own_rows) continue;
      LocalRow& other = rows_[j];
      int at = passed[j];
      while (at < other.length && a_.columns[other.first_entry + at] < diagonal) ++at;
      const bool is_there = at < other.length && columns_[other.start + at] == i;
      passed[j] = static_cast<std::uint16_t>(is_there ? at + 1 : at);
      if (is_there && same_bits(a_.values[other.first_entry + at],
                                mirror_image(a_.values[row.first_entry + k], pairing))) {
        roles_[row.start + k] = Role::pair;
        roles_[other.start + at] = Role::mirror;
        --other.singles;
        ++pairs;
      }
    }
    passed[i] =
        static_cast<std::uint16_t>(k + (k < row.length && columns_[row.start + k] == i ? 1 : 0));
    rows_[i].lower = static_cast<std::uint16_t>(k);
    rows_[i].pairs = static_cast<std::uint16_t>(pairs);
    rows_[i].singles = static_cast<std::uint16_t>(row.length - pairs);
  }
}

/// A row whose only single entry is its diagonal takes that as a pair of halves, where those add up
/// to it exactly. A product then comes to the row once.
template <Scalar T>
void ClusterLayout<T>::pair_diagonals(Pairing pairing) {
  for (std::int64_t i = 0; i < pattern_.own_rows; ++i) {
    LocalRow& row = rows_[i];
    if (row.singles != 1 || row.lower == row.length || columns_[row.start + row.lower] != i)
      continue;
    const T diagonal = a_.values[row.first_entry + row.lower];
    if (!is_finite(diagonal) ||
        !same_bits(half(diagonal) + mirror_image(half(diagonal), pairing), diagonal))
      continue;
    roles_[row.start + row.lower] = Role::pair;
    ++row.pairs;
    row.singles = 0;
  }
}

/// A counting sort of the rows by their number of entries in this role. Long ones keep their order.
template <Scalar T>
void ClusterLayout<T>::add_groups(Role role) {
  constexpr int kLong = 511;
  const bool of_pairs = role == Role::pair;
  const auto length = [&](std::int64_t i) { return of_pairs ? rows_[i].pairs : rows_[i].singles; };
  std::array<int, kLong + 1> next{};
  for (std::int64_t i = 0; i < pattern_.own_rows; ++i) ++next[std::min<int>(length(i), kLong)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
  std::vector<std::uint16_t> sorted(pattern_.own_rows);
  for (std::int64_t i = 0; i < pattern_.own_rows; ++i) {
    sorted[next[std::min<int>(length(i), kLong)]++] = static_cast<std::uint16_t>(i);
  }
  std::uint16_t last = 0;
  for (const std::uint16_t i : std::span(sorted).subspan(next.front())) {
    if (std::exchange(last, length(i)) != length(i)) pattern_.groups.push_back({last, 0, of_pairs});
    ++pattern_.groups.back().rows;
    pattern_.rows.push_back(i);
    (of_pairs ? pattern_.pairs : pattern_.singles) += last;
  }
}

template <Scalar T>
void ClusterLayout<T>::store(std::uint16_t* columns, T* values) const {
  pattern_.for_rows([&](ClusterGroup group, std::int64_t i, std::int64_t to, std::int64_t stride) {
    const Role role = group.of_pairs ? Role::pair : Role::single;
    const LocalRow row = rows_[i];
    for (int first = 0; first < row.length; first += 64) {
      std::uint64_t wanted = 0;  // a mask, since a branch on each role would be unpredictable
      for (int k = 0; k < std::min(64, row.length - first); ++k) {
        wanted |= std::uint64_t{roles_[row.start + first + k] == role} << k;
      }
      for (; wanted != 0; wanted &= wanted - 1, to += stride) {
        const int k = first + std::countr_zero(wanted);
        columns[to] = columns_[row.start + k];
        values[to] = a_.values[row.first_entry + k];
      }
    }
    // Pairs lie left of the diagonal, so one on it is the last.
    if (group.of_pairs && columns[to - stride] == i)
      values[to - stride] = half(values[to - stride]);
  });
}

TREADLE_INSTANTIATE_CLASS(ClusterLayout);

}  // namespace treadle::detail
