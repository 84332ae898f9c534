#include "sparse/formats/dia.hpp"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"
#include "sparse/csr/symmetry.hpp"
#include "sparse/formats/entries.hpp"
#include "sparse/formats/simd/dia_kernel.hpp"
#include "sparse/formats/stencil.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

template <class T>
struct DiagonalInfo {
  std::int64_t offset;  ///< column - row
  std::int64_t first_row;
  std::int64_t last_row;
  T value;        ///< one of its values
  bool constant;  ///< all values equal `value`, which is finite
};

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

/// Adds the diagonals of rows that share a stencil.
template <class T>
void add_stencil(const Rows<T>& a, std::int64_t first, std::int64_t end, DiagonalList<T>& list) {
  const std::int64_t length = a.length(first);
  if (length == 0) return;
  const std::int64_t stop = a.offsets[end];
  const T* const values = a.values + a.offsets[first];
  const bool repeats =
      std::memcmp(values, values + length, (end - first - 1) * length * sizeof(T)) == 0;
  std::size_t next = 0;
  for (auto k = a.offsets[first]; k < a.offsets[first + 1]; ++k) {
    std::int64_t other = repeats ? stop : k + length;
    while (other < stop && same_bits(a.values[other], a.values[k])) other += length;
    next = list.add(next, {a.columns[k] - first, first, end - 1, a.values[k], other >= stop});
  }
}

/// The diagonals that hold entries, by rising offset; none if there are more than `limit`.
template <std::floating_point T>
std::vector<DiagonalInfo<T>> find_diagonals(const Rows<T>& a, std::int64_t limit,
                                            const Team& team) {
  DiagonalList<T> whole;
  std::mutex merging;
  std::atomic<bool> few = true;
  for_rows(a, team, [&](std::int64_t row, std::int64_t end) {
    DiagonalList<T> part;
    while (row < end && few.load(std::memory_order_relaxed)) {
      if (a.length(row) > limit || part.size() > limit) {
        few = false;
        return;
      }
      const std::int64_t next = end_of_stencil(a, row, end);
      add_stencil(a, std::exchange(row, next), next, part);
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

enum class Triangles : std::uint8_t { both, upper };

template <std::floating_point T>
class Dia final : public Format<T> {
 public:
  Dia(const Rows<T>& a, const std::vector<DiagonalInfo<T>>& found, Triangles kept, const Team& team)
      : rows_(a.rows),
        cols_(a.cols),
        kept_(kept),
        tiles_(ceil_div(rows_, kTileRows)),
        strips_(2 *
                ceil_div(tiles_ * kTileRows * std::ssize(found), 2 * tuning::kDiaSlotsPerStrip)),
        masks_(tiles_ * std::ssize(found)),
        diagonals_(found.size()),
        arrays_(found.size()) {
    for (std::int64_t d = count() - 1; d >= 0; --d) {
      const std::int64_t offset = found[d].offset;
      const bool prefetches_x =
          d == count() - 1 || found[d + 1].offset - offset > tuning::kDiaCachedColumns;
      diagonals_[d] = {offset, nullptr, 0, found[d].value, prefetches_x};
      if (found[d].constant) continue;
      if (kept == Triangles::upper && offset < 0) {
        const Diagonal<T>& image = diagonals_[count() - 1 - d];
        diagonals_[d].values = image.values;
        diagonals_[d].shift = image.shift + offset;
      } else {
        add_array(d, found[d]);
      }
    }
    store(a, team);
  }

  double multiply(const Operands<T>& operands, const Team& team) const override {
    return sum_over_parts(strips_, operands, team, [this, operands](std::int64_t s) {
      return multiply_strip(strip(s), operands);
    });
  }

  void multiply_block(const VectorBlock<T>& block, const Team& team) const override {
    team.for_each(strips_, [&](std::int64_t s) {
      if (block.is_row_major) {
        multiply_strip(strip(s), block.flattened(), block.vectors);
      } else {
        for (std::int64_t v = 0; v < block.vectors; ++v) multiply_strip(strip(s), block.vector(v));
      }
    });
  }

  // The masks are made anew, so the pattern may change within the diagonals.
  bool update_values(const Rows<T>& a, const Team& team) override {
    if (kept_ == Triangles::upper && find_asymmetry(a, Mirror::stored, team)) return false;
    for (std::int64_t d = 0; d < count(); ++d) {
      Diagonal<T>& diagonal = diagonals_[d];
      if (diagonal.values != nullptr) continue;
      std::int64_t row = 0;
      while (row < rows_ && !present(row, d)) ++row;
      if (row == rows_) return false;
      diagonal.constant = value_at(a, row, row + diagonal.offset);
      if (!is_finite(diagonal.constant)) return false;
    }
    return store(a, team);
  }

  Csr<T> to_csr(const Team& team) const override {
    return csr_from_entries<T>(rows_, cols_, strips_, team, [&](std::int64_t s, const auto& emit) {
      for (std::int64_t row = strip(s).first_row, end = strip(s).end_row; row < end; ++row) {
        for (std::int64_t d = 0; d < count(); ++d) {
          if (!present(row, d)) continue;
          const Diagonal<T>& on = diagonals_[d];
          emit(row, row + on.offset, on.values ? on.values[row + on.shift] : on.constant);
        }
      }
    });
  }

  std::int64_t bytes() const override {
    std::int64_t total = masks_.bytes();
    for (const Buffer<T>& array : arrays_) total += array.bytes();
    return total;
  }

 private:
  /// The slots of one diagonal in kTileRows consecutive rows.
  struct Tile {
    std::int64_t offset;
    TileMask mask;
    std::array<T, kTileRows> values;
  };

  std::int64_t count() const { return std::ssize(diagonals_); }

  bool present(std::int64_t row, std::int64_t d) const {
    return (masks_[row / kTileRows * count() + d] >> (row % kTileRows) & 1) != 0;
  }

  DiaStrip<T> strip(std::int64_t s) const {
    const std::int64_t first_tile = tiles_ * s / strips_;
    return {first_tile * kTileRows, std::min(rows_, tiles_ * (s + 1) / strips_ * kTileRows),
            diagonals_, masks_.data() + first_tile * count()};
  }

  /// The array covers the tiles that the diagonal touches, and a tile of zeros at each end.
  void add_array(std::int64_t d, const DiagonalInfo<T>& found) {
    const std::int64_t first_tile = found.first_row / kTileRows - 1;
    arrays_[d] = Buffer<T>((found.last_row / kTileRows + 2 - first_tile) * kTileRows);
    std::fill_n(arrays_[d].begin(), kTileRows, 0);
    std::fill_n(arrays_[d].end() - kTileRows, kTileRows, 0);
    diagonals_[d].values = arrays_[d].data();
    diagonals_[d].shift = -first_tile * kTileRows;
  }

  /// False if an entry lies on no stored diagonal, or differs from a constant one.
  bool store(const Rows<T>& a, const Team& team) {
    return team.all_of(strips_, [&](std::int64_t s) {
      std::vector<Tile> tiles(count());
      for (std::int64_t d = 0; d < count(); ++d) tiles[d].offset = diagonals_[d].offset;
      for (std::int64_t row = strip(s).first_row, end = strip(s).end_row; row < end;
           row += kTileRows) {
        if (!load_tiles(tiles, a, row)) return false;
        for (std::int64_t d = 0; d < count(); ++d) {
          if (!store_tile(tiles[d], d, row)) return false;
        }
      }
      return true;
    });
  }

  /// Slots without an entry get the diagonal's constant, or else zero.
  bool load_tiles(std::span<Tile> tiles, const Rows<T> a, std::int64_t first_row) const {
    for (std::int64_t d = 0; d < count(); ++d) {
      tiles[d].mask = 0;
      tiles[d].values.fill(diagonals_[d].values ? 0 : diagonals_[d].constant);
    }
    const std::int64_t height = std::min(kTileRows, rows_ - first_row);
    prefetch_entries(a, first_row, first_row + height);
    for (std::int64_t r = 0, row = first_row; r < height; ++r, ++row) {
      auto tile = tiles.begin();
      for (std::int64_t k = a.offsets[row], end = a.offsets[row + 1]; k < end; ++k, ++tile) {
        while (tile != tiles.end() && tile->offset != a.columns[k] - row) ++tile;
        if (tile == tiles.end()) return false;
        tile->mask |= TileMask{1} << r;
        tile->values[r] = a.values[k];
      }
    }
    return true;
  }

  bool store_tile(const Tile& tile, std::int64_t d, std::int64_t first_row) {
    const Diagonal<T>& diagonal = diagonals_[d];
    masks_[first_row / kTileRows * count() + d] = tile.mask;
    if (diagonal.values == nullptr) {
      decltype(bits_of(T{})) differing = 0;
      for (const T value : tile.values) differing |= bits_of(value) ^ bits_of(diagonal.constant);
      return differing == 0;
    }
    if (arrays_[d].empty()) return true;
    const std::int64_t to = first_row + diagonal.shift;
    if (to < kTileRows || to >= arrays_[d].size() - kTileRows) return tile.mask == 0;
    std::ranges::copy(tile.values, arrays_[d].data() + to);
    return true;
  }

  std::int64_t rows_;
  std::int64_t cols_;
  Triangles kept_;
  std::int64_t tiles_;
  std::int64_t strips_;
  Buffer<TileMask> masks_;
  std::vector<Diagonal<T>> diagonals_;
  std::vector<Buffer<T>> arrays_;  // empty for a constant or a shared diagonal
};

template <class T>
Candidate<T> estimate(const Rows<T>& a, const std::vector<DiagonalInfo<T>>& found, Triangles kept) {
  std::int64_t constants = 0;
  double slots = 0;
  double stored = 0;
  for (const DiagonalInfo<T>& diagonal : found) {
    const auto length = static_cast<double>(diagonal.last_row - diagonal.first_row + 3 * kTileRows);
    slots += length;
    constants += diagonal.constant ? 1 : 0;
    stored += !diagonal.constant && (kept == Triangles::both || diagonal.offset >= 0) ? length : 0;
  }
  const auto tiles = static_cast<double>(ceil_div(a.rows, kTileRows));
  const double masks = tiles * static_cast<double>(found.size());
  return {
      .name = kept == Triangles::upper ? "symmetric-diagonals" : "diagonals",
      .finding = fmt::format("all entries lie on {} diagonals, {} of them constant", found.size(),
                             constants),
      .bytes = masks * sizeof(TileMask) + stored * sizeof(T),
      .cycles = tuning::kDiaSlotCycles * slots + tuning::kDiaMaskCycles * masks +
                tuning::kDiaTileCycles * tiles,
      .needs_symmetry = kept == Triangles::upper,
      .build = [a, found,
                kept](const Team& team) { return std::make_unique<Dia<T>>(a, found, kept, team); },
  };
}

}  // namespace

template <std::floating_point T>
std::vector<Candidate<T>> dia_candidates(const Rows<T>& a, const Team& team) {
  if (a.nonzeros() == 0) return {};
  const auto found = find_diagonals(
      a, std::min(tuning::kDiaMaxDiagonals, tuning::kDiaMaxSlotsPerEntry * a.nonzeros() / a.rows),
      team);
  if (found.empty()) return {};
  std::vector<Candidate<T>> candidates{estimate(a, found, Triangles::both)};
  const auto saved = [](const DiagonalInfo<T>& d) { return d.offset < 0 && !d.constant; };
  if (a.rows == a.cols && std::ranges::any_of(found, saved)) {
    candidates.push_back(estimate(a, found, Triangles::upper));
  }
  return candidates;
}

#define TREADLE_INSTANTIATE(T) \
  template std::vector<Candidate<T>> dia_candidates(const Rows<T>&, const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
