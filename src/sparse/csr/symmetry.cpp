#include "sparse/csr/symmetry.hpp"

#include <atomic>
#include <bit>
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

 private:
  static constexpr std::int64_t kMaxHints = 1 << 17;

  Pattern a_;
  std::uint64_t mask_;
  std::vector<std::uint32_t> hints_;
};

struct Tally {
  std::optional<Position> fault;
  std::int64_t unvisited = 0;  // entries above the diagonal that no lower entry led to

  friend Tally operator+(const Tally& a, const Tally& b) {
    return {a.fault ? a.fault : b.fault, a.unvisited + b.unvisited};
  }
};

enum class Triangle : std::uint8_t { lower, both };

/// `agrees(i, j, value, mirror)` gets a null mirror where a(j, i) is not stored.
template <Scalar T, class Agrees>
Tally compare(const Rows<T>& whole, Triangle triangle, const Team& whole_team,
              const Agrees& agrees) {
  // The hints pay only on long runs of rows. The first fault is the same however they are cut.
  const Team team = team_for(whole, whole_team);
  const auto bounds = split_rows(whole, 1, team.size());
  std::atomic<std::int64_t> faulty_row = whole.rows;
  return team.sum(team.size(), [&](std::int64_t run) {
    const Rows<T> a = whole;
    Tally tally;
    MirrorFinder finder(a);
    for (std::int64_t i = bounds[run]; i < bounds[run + 1] && faulty_row > i; ++i) {
      const std::int64_t last_column = triangle == Triangle::lower ? i : a.cols;
      std::int64_t k = a.offsets[i];
      prefetch_entries(a, i, i + 1);
      for (; k < a.offsets[i + 1] && a.columns[k] <= last_column; ++k) {
        const std::int64_t j = a.columns[k];
        const T* const mirror = j == i ? a.values + k : finder.find(i, j, a.values);
        if (!agrees(i, j, a.values[k], mirror)) {
          faulty_row = i;
          return Tally{Position{i, j}};
        }
        if (mirror && j != i) --tally.unvisited;
      }
      finder.expect(i, k);
      tally.unvisited += a.offsets[i + 1] - k;
    }
    return tally;
  });
}

template <Scalar T, class Agrees>
std::optional<Position> first_fault(const Rows<T>& a, const Team& team, const Agrees& agrees) {
  const Tally lower = compare(a, Triangle::lower, team, agrees);
  if (lower.fault || lower.unvisited == 0) return lower.fault;
  return compare(a, Triangle::both, team, agrees).fault;
}

}  // namespace

template <Scalar T>
std::optional<Position> find_asymmetry(const Rows<T>& a, Mirror mirror, const Team& team) {
  if (mirror == Mirror::stored) {
    return first_fault(a, team, [](std::int64_t, std::int64_t, T value, const T* other) {
      return other != nullptr && same_bits(value, *other);
    });
  }
  if (mirror == Mirror::pattern) {
    return first_fault(a, team, [](auto, auto, T, const T* other) { return other != nullptr; });
  }
  // Most matrices are symmetric exactly, or far from it, and never need their diagonal.
  std::once_flag once;
  std::atomic<const Real<T>*> roots = nullptr;
  Buffer<Real<T>> held;
  const auto find_roots = [&] {
    held = Buffer<Real<T>>(a.rows);
    for (std::int64_t i = 0; i < a.rows; ++i) held[i] = std::sqrt(std::abs(value_at(a, i, i)));
    roots = held.data();
  };
  return first_fault(a, team, [&](std::int64_t i, std::int64_t j, T value, const T* other) {
    const T stored = other ? *other : T{};
    const T image =
        mirror == Mirror::equal || mirror == Mirror::equal_to_rounding ? stored : conjugate(stored);
    if (value == image || same_bits(value, image)) return true;
    if (mirror == Mirror::equal || mirror == Mirror::conjugate) return false;
    if (!roots) std::call_once(once, find_roots);
    const Real<T> scale = std::max(roots[i] * roots[j], std::abs(value));
    return std::abs(value - image) <= kRoundings * std::numeric_limits<Real<T>>::epsilon() * scale;
  });
}

TREADLE_INSTANTIATE_FUNCTION(find_asymmetry);

}  // namespace treadle::detail
