#include "direct/scaling.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace treadle::detail {
namespace {

/// scale / size, as a power of two that stays normal.
double divided(double scale, double size) {
  return std::clamp(scale / power_of_two_below<double>(size), DBL_MIN, 1 / DBL_MIN);
}

double power_of_two(int exponent) {
  return std::ldexp(1.0, std::clamp(exponent, -1000, 1000));
}

template <Scalar W>
double largest_scaled(const Rows<W>& a, std::int64_t i, const double* columns) {
  double most = 0;
  for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
    most = std::max(most, max_norm(a.values[k]) * columns[a.columns[k]]);
  return most;
}

/// Ruiz's iteration, which divides each row and column by the root of its largest entry.
template <Scalar W>
void balance(const Rows<W>& a, Buffer<double>& scales, const Team& team) {
  Buffer<double> next(a.rows);
  for (int pass = 0, changes = 1; pass < tuning::kMostScalingPasses && changes > 0; ++pass) {
    changes = sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
      int changed = 0;
      for (; i < end; ++i) {
        const double most = largest_scaled(a, i, scales.data()) * scales[i];
        next[i] = divided(scales[i], std::sqrt(most));
        changed |= most > 0 && (most < 1.0 / 4 || most > 16) ? 1 : 0;
      }
      return changed;
    });
    std::swap(scales, next);
  }
}

template <Scalar W>
Buffer<double> symmetric_scales(const Rows<W>& a, Symmetry symmetry, const Matching* matching,
                                const Team& team) {
  Buffer<double> scales(a.rows);
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      if (matching) {
        scales[i] = power_of_two((matching->row_exponents[i] + matching->column_exponents[i]) / 2);
      } else {
        const double size = max_norm(value_at(a, i, i));
        scales[i] = size > 0 || symmetry == Symmetry::definite ? divided(1, std::sqrt(size)) : 0;
      }
    }
  });
  if (symmetry == Symmetry::definite) return scales;
  // A row without a diagonal, such as a constraint, follows the rows that have one.
  const Buffer<double> known = scales;
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      if (known[i] == 0) scales[i] = divided(1, largest_scaled(a, i, known.data()));
    }
  });
  balance(a, scales, team);
  return scales;
}

}  // namespace

template <Scalar W>
Scaling equilibrate(const Rows<W>& a, Symmetry symmetry, const Matching* matching,
                    const Team& whole_team) {
  if (symmetry != Symmetry::none) {
    Buffer<double> scales = symmetric_scales(a, symmetry, matching, whole_team);
    return {scales, std::move(scales)};
  }
  Scaling found{Buffer<double>(a.rows), Buffer<double>(a.cols, 1)};
  if (matching)
    std::ranges::transform(matching->column_exponents, found.columns.begin(), power_of_two);
  const Team team = team_for(a, whole_team);
  const auto parts = std::clamp<std::int64_t>(a.nonzeros() / (4 * a.cols + 1), 1, team.size());
  const auto bounds = split_rows(a, 1, parts);
  Buffer<double> largest(parts * a.cols, 0);  // of each column, in each part of the rows
  team.for_each(parts, [&](std::int64_t part) {
    double* const own = largest.data() + part * a.cols;
    for (std::int64_t i = bounds[part]; i < bounds[part + 1]; ++i) {
      const double scale = found.rows[i] = divided(1, largest_scaled(a, i, found.columns.data()));
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
        own[a.columns[k]] = std::max(own[a.columns[k]], max_norm(a.values[k]) * scale);
    }
  });
  for (std::int64_t j = 0; j < a.cols; ++j) {
    for (std::int64_t part = 1; part < parts; ++part)
      largest[j] = std::max(largest[j], largest[part * a.cols + j]);
    found.columns[j] = divided(1, largest[j]);
  }
  return found;
}

template <Scalar W>
void rescale_rows(const Rows<W>& a, Scaling& scaling, const Team& team) {
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) scaling.rows[i] = divided(1, largest_scaled(a, i, scaling.columns.data()));
  });
}

TREADLE_INSTANTIATE_WIDE_FUNCTION(equilibrate);
TREADLE_INSTANTIATE_WIDE_FUNCTION(rescale_rows);

}  // namespace treadle::detail
