#include "sparse/symmetry.hpp"

#include <array>
#include <atomic>
#include <limits>

#include "core/scalar.hpp"

namespace treadle::detail {
namespace {

// Assembly in another order leaves a(i, j) and a(j, i) this many roundings apart at most.
constexpr int kRoundings = 64;

/// Finds a(j, i) for rising i. Those entries follow each other in row j, so a small table of where
/// each recent row was left saves nearly all of the bisections.
class MirrorFinder {
 public:
  explicit MirrorFinder(const Pattern& a) : a_(a) {}

  /// The position of a(j, i) among the entries, or -1.
  std::int64_t find(std::int64_t i, std::int64_t j) {
    std::uint16_t& hint = hints_[j % hints_.size()];
    const auto row = a_.columns_of(j);
    // Counted from the end of the row, where the upper triangle is.
    std::int64_t at = std::ssize(row) - hint;
    if (hint == 0 || at < 0 || row[at] != i) {
      at = std::ranges::lower_bound(row, i) - row.begin();
      if (at == std::ssize(row) || row[at] != i) return -1;
    }
    hint = static_cast<std::uint16_t>(std::ssize(row) - at - 1);
    return a_.offsets[j] + at;
  }

 private:
  Pattern a_;
  std::array<std::uint16_t, 1 << 14> hints_{};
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
Tally compare(const Rows<T>& a, Triangle triangle, const Team& team, const Agrees& agrees) {
  std::atomic<std::int64_t> faulty_row = a.rows;
  return sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    Tally tally;
    if (faulty_row < i) return tally;
    MirrorFinder finder(a);
    for (; i < end; ++i) {
      const std::int64_t last_column = triangle == Triangle::lower ? i : a.cols;
      std::int64_t k = a.offsets[i];
      for (; k < a.offsets[i + 1] && a.columns[k] <= last_column; ++k) {
        const std::int64_t j = a.columns[k];
        const std::int64_t at = j == i ? k : finder.find(i, j);
        if (!agrees(i, j, a.values[k], at < 0 ? nullptr : a.values + at)) {
          faulty_row = i;
          return Tally{Position{i, j}};
        }
        if (at >= 0 && j != i) --tally.unvisited;
      }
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
  return first_fault(a, team, [&](std::int64_t i, std::int64_t j, T value, const T* other) {
    const T stored = other ? *other : T{};
    const T image = mirror == Mirror::equal ? stored : conjugate(stored);
    if (value == image || same_bits(value, image)) return true;
    if (mirror != Mirror::conjugate_to_rounding) return false;
    const Real<T> diagonal =
        std::sqrt(std::abs(value_at(a, i, i))) * std::sqrt(std::abs(value_at(a, j, j)));
    const Real<T> scale = std::max(diagonal, std::abs(value));
    return std::abs(value - image) <= kRoundings * std::numeric_limits<Real<T>>::epsilon() * scale;
  });
}

#define TREADLE_INSTANTIATE(T) \
  template std::optional<Position> find_asymmetry(const Rows<T>&, Mirror, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
