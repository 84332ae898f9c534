#include "sparse/formats/dia_pattern.hpp"

#include <atomic>
#include <mutex>

#include "core/scalar.hpp"

namespace treadle::detail {
namespace {

/// A sorted list of diagonals, which is cheap to extend in order of rising offset.
template <class T>
class DiagonalList {
 public:
  std::int64_t size() const { return std::ssize(found_) - 1; }
  std::span<const DiagonalInfo<T>> found() const { return std::span(found_).first(size()); }

  /// Records a piece of a diagonal. The search starts at `from`; the result is where that for a
  /// higher offset may start.
  std::size_t add(std::size_t from, const DiagonalInfo<T>& piece) {
    while (found_[from].offset < piece.offset) ++from;
    DiagonalInfo<T>& known = found_[from];
    if (known.offset == piece.offset) [[likely]] {
      known.first_row = std::min(known.first_row, piece.first_row);
      known.last_row = std::max(known.last_row, piece.last_row);
      if (!piece.constant || !same_bits(known.value, piece.value)) known.constant = false;
    } else {
      found_.insert(found_.begin() + from, DiagonalInfo<T>(piece));
    }
    return from + 1;
  }

 private:
  std::vector<DiagonalInfo<T>> found_{{.offset = INT64_MAX}};  // the last one ends every search
};

}  // namespace

template <std::floating_point T>
std::vector<DiagonalInfo<T>> find_diagonals(const Rows<T>& a, std::int64_t limit,
                                            const Team& team) {
  DiagonalList<T> whole;
  std::mutex merging;
  std::atomic<bool> few = true;
  for_rows(a, team, [&](std::int64_t row, std::int64_t end) {
    DiagonalList<T> part;
    for (; row < end && few.load(std::memory_order_relaxed); ++row) {
      if (a.length(row) > limit || part.size() > limit) {
        few = false;
        return;
      }
      std::size_t next = 0;
      for (std::int64_t k = a.offsets[row], last = a.offsets[row + 1]; k < last; ++k) {
        next = part.add(next, {a.columns[k] - row, row, row, a.values[k], true});
      }
    }
    const std::scoped_lock lock(merging);
    std::size_t next = 0;
    for (const DiagonalInfo<T>& piece : part.found()) next = whole.add(next, piece);
    if (whole.size() > limit) few = false;
  });
  if (!few) return {};
  std::vector found(whole.found().begin(), whole.found().end());
  for (DiagonalInfo<T>& diagonal : found) diagonal.constant &= is_finite(diagonal.value);
  return found;
}

#define TREADLE_INSTANTIATE(T) \
  template std::vector<DiagonalInfo<T>> find_diagonals(const Rows<T>&, std::int64_t, const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
