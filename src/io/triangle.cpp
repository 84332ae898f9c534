#include "io/triangle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include <treadle/scan/detail/counting_sort.hpp>

#include "sparse/csr/symmetry.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

/// Counts of rows.
struct Census {
  std::int64_t below = 0;         ///< with an entry below the diagonal
  std::int64_t above = 0;         ///< with one above it
  std::int64_t odd_diagonal = 0;  ///< with a diagonal entry that the symmetry forbids

  Census operator+(const Census& b) const {
    return {below + b.below, above + b.above, odd_diagonal + b.odd_diagonal};
  }
};

template <Scalar T>
Census census_of(const Rows<T>& a, StoredSymmetry symmetry, const Team& team) {
  return sum_over_rows(a, team, [&](std::int64_t row, std::int64_t end) {
    Census census;
    for (; row < end; ++row) {
      const auto columns = a.columns_of(row);
      if (columns.empty()) continue;
      census.below += columns.front() < row ? 1 : 0;
      census.above += columns.back() > row ? 1 : 0;
      const T* const diagonal =
          symmetry == StoredSymmetry::symmetric ? nullptr : find_entry(a, row, row);
      if (diagonal != nullptr && !suits_diagonal(*diagonal, symmetry)) ++census.odd_diagonal;
    }
    return census;
  });
}

/// Some readers would double such a pair, and others keep one of the two.
template <Scalar T>
void refuse_mirrored_pairs(const Rows<T>& a, StoredSymmetry symmetry, const Stream& in,
                           const Team& team) {
  for_rows(a, team, [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row) {
      for (const std::int32_t column : a.columns_of(row)) {
        if (column >= row || find_entry(a, column, row) == nullptr) continue;
        in.fail(fmt::format(
            "it is declared {0}, yet stores both ({1}, {2}) and ({2}, {1}); if it lists the whole "
            "matrix, declare it general",
            name_of(symmetry), row + 1, column + 1));
      }
    }
  });
}

/// One count a row, and a spare element.
template <Scalar T>
Buffer<std::int64_t> off_diagonal_counts(const Rows<T>& a, const Team& team) {
  Buffer<std::int64_t> counts(a.rows + 1);
  for_rows(a, team, [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row)
      counts[row] = a.length(row) - (find_entry(a, row, row) != nullptr ? 1 : 0);
  });
  return counts;
}

/// `half` and its mirror image. This is a transpose that leaves a gap beside each row for the
/// row's own entries: after the transposed ones if `half` is an upper triangle, else before them.
/// The diagonal comes with the transposed entries.
template <Scalar T>
CsrArrays<T> with_mirror_image(const Rows<T>& half, StoredSymmetry symmetry, bool upper,
                               const Team& team) {
  Buffer<std::int64_t> gaps = off_diagonal_counts(half, team);
  const std::int64_t size = half.nonzeros() + counts_to_offsets(gaps, team);
  CsrArrays<T> whole{half.cols, {}, Buffer<std::int32_t>(size), Buffer<T>(size)};

  const std::int64_t* const shift = gaps.data() + (upper ? 0 : 1);
  const auto move_entries = [&](std::int64_t k, std::int64_t end, const auto& place) {
    auto row = std::upper_bound(half.offsets, half.offsets + half.rows, k) - half.offsets - 1;
    for (; k < end; ++k) {
      while (half.offsets[row + 1] <= k) ++row;
      const std::int64_t to = place(k) + shift[half.columns[k]];
      whole.columns[to] = static_cast<std::int32_t>(row);
      whole.values[to] =
          half.columns[k] == row ? half.values[k] : mirrored(half.values[k], symmetry);
    }
  };
  const Buffer<std::int64_t> transposed =
      counting_sort(std::span(half.columns, half.nonzeros()), half.cols, team, move_entries);

  for_rows(half, team, [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row) {
      std::int64_t to = gaps[row] + transposed[upper ? row + 1 : row];
      for (std::int64_t k = half.offsets[row]; k < half.offsets[row + 1]; ++k) {
        if (half.columns[k] == row) continue;
        whole.columns[to] = half.columns[k];
        whole.values[to++] = half.values[k];
      }
      gaps[row] += transposed[row];
    }
  });
  gaps[half.rows] = size;
  whole.offsets = std::move(gaps);
  return whole;
}

/// Moves each entry across the diagonal.
template <Scalar T>
void reflect(Triplets<T>& a, StoredSymmetry symmetry) {
  std::swap(a.rows, a.cols);
  std::swap(a.row_indices, a.column_indices);
  if (symmetry == StoredSymmetry::general || symmetry == StoredSymmetry::symmetric) return;
  for (std::int64_t k = 0; k < a.values.size(); ++k) {
    if (a.row_indices[k] != a.column_indices[k]) a.values[k] = mirrored(a.values[k], symmetry);
  }
}

template <Scalar T>
bool has_exactly(const Rows<T>& a, StoredSymmetry symmetry, const Team& team) {
  const auto agrees = [&](std::int64_t row, std::int64_t k) {
    if (a.columns[k] == row)
      return symmetry != StoredSymmetry::skew && suits_diagonal(a.values[k], symmetry);
    const T* const image = find_entry(a, a.columns[k], row);
    return image != nullptr && same_bits(*image, mirrored(a.values[k], symmetry));
  };
  const auto disagreements = [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row) {
      for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
        if (!agrees(row, k)) return 1;
      }
    }
    return 0;
  };
  return sum_over_rows(a, team, disagreements) == 0;
}

}  // namespace

std::string_view name_of(StoredSymmetry symmetry) {
  constexpr std::array kNames{"general", "symmetric", "skew-symmetric", "hermitian"};
  return kNames.at(static_cast<std::size_t>(symmetry));
}

template <Scalar T>
Csr<T> whole_matrix(Triplets<T> stored, StoredSymmetry symmetry, const Stream& in,
                    const Reading& reading) {
  const Team& team = reading.team;
  // Most files are sorted by column. Reflected, their entries become rows without a copy.
  const bool reflected = stored.cols <= stored.values.size() &&
                         !std::ranges::is_sorted(stored.row_indices) &&
                         std::ranges::is_sorted(stored.column_indices);
  if (reflected) reflect(stored, symmetry);
  Csr<T> csr = assemble(std::move(stored), team);
  const Rows<T> a = rows_of(csr);
  if (symmetry == StoredSymmetry::general) return reflected ? transpose(a, team) : std::move(csr);

  const Census census = census_of(a, symmetry, team);
  if (census.below > 0 && census.above > 0) refuse_mirrored_pairs(a, symmetry, in, team);
  if ((reflected ? census.below : census.above) > 0) {
    reading.warn(in, "it stores entries above the diagonal, which are mirrored like the others");
  }
  if (census.odd_diagonal > 0) {
    reading.warn(in, fmt::format("its diagonal does not suit a {} matrix, and is kept as written",
                                 name_of(symmetry)));
  }
  return assemble(with_mirror_image(a, symmetry, census.below == 0, team), team);
}

template <Scalar T>
StoredSymmetry exact_symmetry(const Rows<T>& a, const Team& team) {
  if (a.rows != a.cols || census_of(a, StoredSymmetry::symmetric, team).below == 0) {
    return StoredSymmetry::general;
  }
  if (!find_asymmetry(a, Mirror::stored, team)) return StoredSymmetry::symmetric;
  if (has_exactly(a, StoredSymmetry::skew, team)) return StoredSymmetry::skew;
  if (kIsComplex<T> && has_exactly(a, StoredSymmetry::hermitian, team))
    return StoredSymmetry::hermitian;
  return StoredSymmetry::general;
}

TREADLE_INSTANTIATE_FUNCTION(whole_matrix);
TREADLE_INSTANTIATE_FUNCTION(exact_symmetry);

}  // namespace treadle::detail
