#include "sparse/csr/symmetry.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <limits>
#include <mutex>
#include <vector>

#include "core/scalar.hpp"

namespace treadle::detail {
namespace {

// Assembly in another order leaves a(i, j) and a(j, i) this many roundings apart at most.
constexpr int kRoundings = 64;

/// Finds a(j, i) for rising i. Those entries follow each other in row j, so a table of where each
/// recent row was left saves nearly all of the bisections.
class MirrorFinder {
 public:
  explicit MirrorFinder(const Pattern& a)
      : a_(a),
        mask_(std::bit_ceil<std::uint64_t>(std::min(a.rows, kMaxHints)) - 1),
        hints_(mask_ + 1) {}

  /// The entry of row j that will be wanted next is at this position among the entries.
  void expect(std::int64_t j, std::int64_t at) {
    hints_[j & mask_] = static_cast<std::uint32_t>(at - a_.offsets[j]);
  }

  /// The place of a(j, i) among `values`, or null.
  template <class T>
  const T* find(std::int64_t i, std::int64_t j, const T* values) {
    std::int64_t at = a_.offsets[j] + hints_[j & mask_];
    if (at >= a_.offsets[j + 1] || a_.columns[at] != i) [[unlikely]] {
      at = std::lower_bound(a_.columns + a_.offsets[j], a_.columns + a_.offsets[j + 1], i) -
           a_.columns;
      if (at == a_.offsets[j + 1] || a_.columns[at] != i) return nullptr;
    }
    expect(j, at + 1);
    return values + at;
  }

  /// Asks for the mirror images of the lower part of row i, unless the row starts as the one before
  /// it does. In a stencil or within a node, they follow those of that row.
  template <class T>
  [[gnu::always_inline]] void prefetch_mirrors(std::int64_t i, const T* values) const {
    if (a_.length(i) == 0) return;
    const std::uint32_t step = a_.columns[a_.offsets[i]] - a_.columns[a_.offsets[i - 1]];
    if (step <= 1) return;
    for (const std::int32_t j : a_.columns_of(i)) {
      if (j >= i) return;
      const std::int64_t at = a_.offsets[j] + hints_[j & mask_];
      prefetch(a_.columns, at * sizeof(std::int32_t));
      prefetch(values, at * sizeof(T));
    }
  }

 private:
  static constexpr std::int64_t kMaxHints = 1 << 20;

  Pattern a_;
  std::uint64_t mask_;
  std::vector<std::uint32_t> hints_;
};

constexpr std::int64_t kRowsPerBand = 256;

struct Tally {
  std::optional<Position> fault;
  /// In each band of rows, the entries above the diagonal that no lower entry led to.
  std::vector<std::int64_t> unvisited;

  friend Tally operator+(Tally a, const Tally& b) {
    a.unvisited.resize(std::max(a.unvisited.size(), b.unvisited.size()));
    std::ranges::transform(b.unvisited, a.unvisited, a.unvisited.begin(), std::plus());
    return {a.fault ? a.fault : b.fault, std::move(a.unvisited)};
  }
};

/// `agrees(i, j, value, mirror)` gets a null mirror where a(j, i) is not stored.
template <Scalar T, class Agrees>
Tally compare_lower(const Rows<T>& whole, const Team& team, const Agrees& agrees) {
  constexpr std::int64_t kRowsAhead = 3;
  // The hints pay only on long runs of rows. The first fault is the same however they are cut.
  const auto bounds = split_rows(whole, 1, team.size());
  std::atomic<std::int64_t> faulty_row = whole.rows;
  return team.sum(team.size(), [&](std::int64_t run) {
    const Rows<T> a = whole;
    std::vector<std::int64_t> unvisited(bounds[run + 1] / kRowsPerBand + 1);
    MirrorFinder finder(a);
    for (std::int64_t i = bounds[run]; i < bounds[run + 1] && faulty_row > i; ++i) {
      std::int64_t k = a.offsets[i];
      prefetch_entries(a, i, i + 1);
      if (i + kRowsAhead < a.rows) finder.prefetch_mirrors(i + kRowsAhead, a.values);
      for (; k < a.offsets[i + 1] && a.columns[k] <= i; ++k) {
        const std::int32_t j = a.columns[k];
        const T* const mirror = j == i ? a.values + k : finder.find(i, j, a.values);
        if (!agrees(i, j, a.values[k], mirror)) {
          faulty_row = i;
          return Tally{Position{i, j}, {}};
        }
        if (mirror && j != i) --unvisited[j / kRowsPerBand];
      }
      finder.expect(i, k);
      unvisited[i / kRowsPerBand] += a.offsets[i + 1] - k;
    }
    return Tally{std::nullopt, std::move(unvisited)};
  });
}

/// Goes on from `tally` with the rows at the bottom, whose diagonal is their owner's to check.
template <Scalar T, class Agrees>
void compare_bottom(const StackedRows<T>& a, const Agrees& agrees, Tally& tally) {
  for (std::int64_t row = 0; row < a.bottom.rows && !tally.fault; ++row) {
    const std::int64_t i = a.top.rows + row;
    for (auto k = a.bottom.offsets[row]; k < a.bottom.offsets[row + 1]; ++k) {
      const std::int32_t j = a.bottom.columns[k];
      if (j == i) continue;
      const T* const mirror = find_entry(a.top, j, i);
      if (!agrees(i, j, a.bottom.values[k], mirror)) tally.fault = Position{i, j};
      if (mirror) --tally.unvisited[j / kRowsPerBand];
    }
  }
}

template <Scalar T, class Agrees>
Tally compare_upper(const StackedRows<T>& square, std::int64_t band, const Agrees& agrees) {
  const Rows<T>& a = square.top;
  for (auto i = band * kRowsPerBand; i < std::min(a.rows, (band + 1) * kRowsPerBand); ++i) {
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      const std::int32_t j = a.columns[k];
      if (j > i && !agrees(i, j, a.values[k], find_entry(square, j, i)))
        return {Position{i, j}, {}};
    }
  }
  return {};
}

template <Scalar T, class Agrees>
std::optional<Position> first_fault(const StackedRows<T>& a, const Team& whole_team,
                                    const Agrees& agrees) {
  const Team team = team_for(a.top, whole_team);
  Tally lower = compare_lower(a.top, team, agrees);
  compare_bottom(a, agrees, lower);
  if (lower.fault || std::ranges::max(lower.unvisited) == 0) return lower.fault;
  const auto check_band = [&](std::int64_t band) {
    return lower.unvisited[band] > 0 ? compare_upper(a, band, agrees) : Tally();
  };
  return team.sum(std::ssize(lower.unvisited), check_band).fault;
}

}  // namespace

template <Scalar T>
std::optional<Position> find_asymmetry(const StackedRows<T>& a, Mirror mirror, const Team& team) {
  if (mirror == Mirror::stored) {
    return first_fault(a, team, [](std::int64_t, std::int64_t, T value, const T* other) {
      return other != nullptr && same_bits(value, *other);
    });
  }
  if (mirror == Mirror::pattern) {
    return first_fault(a, team, [](auto, auto, T, const T* other) { return other != nullptr; });
  }
  const bool is_exact = mirror == Mirror::equal || mirror == Mirror::conjugate;
  const Real<T> slack = is_exact ? 0 : kRoundings * std::numeric_limits<Real<T>>::epsilon();
  // Most matrices are symmetric exactly, or far from it, and never need their diagonal.
  std::once_flag once;
  std::atomic<const Real<T>*> roots = nullptr;
  Buffer<Real<T>> held;
  const auto find_roots = [&] {
    held = Buffer<Real<T>>(a.top.cols);
    for (std::int64_t i = 0; i < held.size(); ++i) held[i] = std::sqrt(std::abs(value_at(a, i, i)));
    roots = held.data();
  };
  return first_fault(a, team, [&](std::int64_t i, std::int64_t j, T value, const T* other) {
    const T stored = other ? *other : T{};
    const T image =
        mirror == Mirror::equal || mirror == Mirror::equal_to_rounding ? stored : conjugate(stored);
    // One test for equal and nearly equal, which no processor could tell apart beforehand.
    const Real<T> gap = std::abs(std::real(value - image)) + std::abs(std::imag(value - image));
    if (gap <= slack / 2 * max_norm(value) || same_bits(value, image)) return true;
    if (slack == 0) return false;
    if (!roots) std::call_once(once, find_roots);
    const Real<T> scale = std::max(roots[i] * roots[j], std::abs(value));
    return std::abs(value - image) <= slack * scale;
  });
}

#define TREADLE_INSTANTIATE(T) \
  template std::optional<Position> find_asymmetry(const StackedRows<T>&, Mirror, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
