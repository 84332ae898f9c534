#include "direct/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <treadle/core/error.hpp>
#include <treadle/core/overlap.hpp>

#include "core/numbering.hpp"
#include "direct/factors.hpp"
#include "dist/faults.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
bool all_finite(std::span<const T> values) {
  int faults = 0;
  for (const T value : values) faults |= is_finite(value) ? 0 : 1;
  return faults == 0;
}

}  // namespace

template <Scalar T>
void check_factorable(const Rows<T>& a, std::string_view needing, const Team& team) {
  if (a.rows != a.cols) {
    throw Error(
        fmt::format("{} needs a square matrix, but this one is {} x {}", needing, a.rows, a.cols));
  }
  const int faults =
      sum_over_rows(a, team_for_passes(a, team), [&](std::int64_t first, std::int64_t end) {
        return all_finite<T>({a.values + a.offsets[first], a.values + a.offsets[end]}) ? 0 : 1;
      });
  if (faults > 0) check_entries(DistCsr<T>(a));
}

template <Scalar T>
Symmetry checked_symmetry(const Rows<T>& a, Symmetry needed, std::string_view needing,
                          const Team& team) {
  const std::optional<Position> fault =
      find_asymmetry(a, Mirror::conjugate_to_rounding, team_for_passes(a, team));
  if (!fault) return Symmetry::hermitian;
  if (kIsComplex<T> && needed >= Symmetry::symmetric &&
      !find_asymmetry(a, Mirror::equal_to_rounding, team_for_passes(a, team)))
    return Symmetry::symmetric;
  if (needed != Symmetry::none) refuse_asymmetry<T>({a}, IndexMap(a.cols), fault, needing);
  return Symmetry::none;
}

template <Scalar T>
void check_block(std::string_view name, std::span<const T> block, std::int64_t vectors,
                 std::int64_t rows, bool is_read) {
  if (vectors < 0) throw Error(fmt::format("vectors must not be negative, but is {}", vectors));
  const std::int64_t size = std::ssize(block);
  if (rows == 0 ? size != 0 : size % rows != 0 || size / rows != vectors) {
    throw Error(fmt::format("{} has {} values, but must hold {} of {} each", name, size,
                            vectors == 1 ? "1 vector" : fmt::format("{} vectors", vectors), rows));
  }
  if (!is_read || all_finite(block)) return;
  for (std::int64_t j = 0; j < vectors; ++j) {
    check_finite(vectors == 1 ? std::string(name) : fmt::format("vector {} of {}", shown(j), name),
                 block.subspan(j * rows, rows));
  }
}

template <Scalar T>
void check_columns(std::span<const T> b, std::span<const T> x, std::int64_t vectors,
                   std::int64_t rows) {
  check_block("b", b, vectors, rows, /*is_read=*/true);
  check_block("x", x, vectors, rows, /*is_read=*/false);
  if (b.data() != x.data() && overlap(b, x)) throw Error("b and x overlap in part");
}

template <Scalar T>
void check_in_range(std::span<const T> x) {
  if (all_finite(x)) return;
  throw Error(fmt::format("the solution is beyond the range of {} precision",
                          kIsSingle<T> ? "single" : "double"));
}

std::string singular_in_words(std::int64_t row) {
  return fmt::format("singular to working precision: row {} {} is a combination of others",
                     shown(row), how_counted());
}

void check_memory_limit(std::optional<std::int64_t> max_memory) {
  if (max_memory.value_or(0) < 0) throw Error("max_memory must not be negative");
}

TREADLE_INSTANTIATE_FUNCTION(check_factorable);
TREADLE_INSTANTIATE_FUNCTION(checked_symmetry);
TREADLE_INSTANTIATE_FUNCTION(check_block);
TREADLE_INSTANTIATE_FUNCTION(check_columns);
TREADLE_INSTANTIATE_FUNCTION(check_in_range);

}  // namespace treadle::detail
