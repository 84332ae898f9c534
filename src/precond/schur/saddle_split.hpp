// A matrix seen as a saddle point [K G; H C]. K has the rows whose diagonal has the commoner sign,
// wherever they stand, and C the constraints: the rows with a zero or the other sign.
#pragma once

#include <fmt/core.h>

#include "comm/index_map.hpp"
#include "core/failures.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/row_statistics.hpp"
#include "sparse/csr/row_sum.hpp"

namespace treadle::detail {

/// The sum of `count(row)`.
template <class Count>
std::int64_t count_over_rows(const Pattern& a, const Team& team, const Count& count) {
  return sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    std::int64_t sum = 0;
    for (; i < end; ++i) sum += count(i);
    return sum;
  });
}

template <Scalar T>
class SaddleSplit {
 public:
  /// Collective. Here and below, `a` is this rank's rows, with the columns of `map`.
  SaddleSplit(const Rows<T>& a, const IndexMap& map, int sign, const Team& team)
      : unknowns(a.rows), constraints(a.rows), places_(a.cols) {
    for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) places_[i] = sign_of(value_at(a, i, i));
    });
    std::int32_t in_k = 0;
    std::int32_t in_c = 0;
    for (std::int32_t i = 0; i < a.rows; ++i) {
      (places_[i] == sign ? unknowns[in_k] : constraints[in_c]) = i;
      places_[i] = places_[i] == sign ? in_k++ : ~in_c++;
    }
    unknowns.truncate(in_k);
    constraints.truncate(in_c);
    leading_map = map.subset(unknowns, [&](auto j, std::int32_t to) { places_[j] = to; });
    complement_map = map.subset(constraints, [&](auto j, std::int32_t to) { places_[j] = ~to; });
  }

  /// Whether another matrix splits in the same way.
  bool holds_for(const Rows<T>& a, int sign, const Team& team) const {
    const auto has_moved = [&](std::int64_t i) {
      return (sign_of(value_at(a, i, i)) == sign) != (places_[i] >= 0);
    };
    return count_over_rows(a, team, has_moved) == 0;
  }

  bool has_diagonal_leading_block(const Rows<T>& a, const Team& team) const {
    const auto is_coupled = [&](std::int64_t i) {
      for (auto k = a.offsets[i]; places_[i] >= 0 && k < a.offsets[i + 1]; ++k) {
        if (places_[a.columns[k]] >= 0 && a.columns[k] != i && a.values[k] != T{}) return true;
      }
      return false;
    };
    return leading_map.comm().total(count_over_rows(a, team, is_coupled)) == 0;
  }

  Csr<T> leading_block(const Rows<T>& a, const Team& team) const {
    const std::int64_t cols = leading_map.size();
    return build_rows<T>({unknowns.size(), cols, a.nonzeros()}, team, [&] {
      return [&](std::int64_t row, RowWriter<T>& out) {
        for (auto k = a.offsets[unknowns[row]]; k < a.offsets[unknowns[row] + 1]; ++k) {
          if (places_[a.columns[k]] >= 0) out.add(places_[a.columns[k]], a.values[k]);
        }
      };
    });
  }

  /// C - H diag(K)^-1 G, given the inverse of the diagonal of A. Throws Declined if that
  /// might have more than `most_entries`, as a dense row or column makes it. Here `a` and the
  /// diagonal also have the rows of the ghosts.
  Csr<T> approximate_complement(const Rows<T>& a, const T* inverse_diagonal, double most_entries,
                                const Team& team) const {
    // An unknown joins each pair of its constraints.
    const std::int64_t size = constraints.size();
    const std::int64_t cols = complement_map.size();
    const auto terms_of = [&](std::int64_t i) {
      const std::int64_t count =
          std::ranges::count_if(a.columns_of(i), [&](std::int32_t j) { return places_[j] < 0; });
      return places_[i] < 0 ? count : count * count;
    };
    const Communicator& comm = complement_map.comm();
    const std::int64_t terms =
        count_over_rows(first_rows(a, unknowns.size() + size), team, terms_of);
    const std::int64_t entries = std::min(comm.total(terms), comm.total(size * cols));
    if (static_cast<double>(entries) > most_entries) {
      throw Declined(Declined::Cause::time,
                     fmt::format("the Schur complement would have up to {} entries", entries));
    }

    return build_rows<T>({size, cols, std::min(entries / comm.size(), size * cols)}, team, [&] {
      return [&, sum = RowSum<T>(cols)](std::int64_t row, RowWriter<T>& out) mutable {
        for_terms(a, inverse_diagonal, row,
                  [&](std::int32_t column, T value) { sum.add(column, value); });
        sum.sort();
        sum.drain([&](std::int32_t column, T value) { out.add(column, value); });
      };
    });
  }

  /// The same with only the diagonal of the product.
  Csr<T> lumped_complement(const Rows<T>& a, const T* inverse_diagonal, const Team& team) const {
    const std::int64_t cols = complement_map.size();
    return build_rows<T>({constraints.size(), cols, a.nonzeros()}, team, [&] {
      return [&, sum = RowSum<T>(cols)](std::int64_t row, RowWriter<T>& out) mutable {
        const std::int64_t i = constraints[row];
        for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
          const std::int32_t j = a.columns[k];
          if (places_[j] >= 0) {
            sum.add(~places_[i], -a.values[k] * inverse_diagonal[j] * value_at(a, j, i));
          } else if (a.values[k] != T{}) {
            sum.add(~places_[j], a.values[k]);
          }
        }
        sum.sort();
        sum.drain([&](std::int32_t column, T value) { out.add(column, value); });
      };
    });
  }

  /// The complement into the pattern of an earlier `s`. False, with its values spoilt, if that
  /// differs.
  bool refill_complement(const Rows<T>& a, const T* inverse_diagonal, Csr<T>& s,
                         const Team& team) const {
    const Pattern pattern = rows_of(s);
    T* const values = s.values().data();
    const Team workers = team_for(a, team.one_a_processor());
    const auto bounds = split_rows(pattern, 1, workers.size());
    return workers.all_of(workers.size(), [&](std::int64_t part) {
      RowSum<T> sum(pattern.cols);
      for (std::int64_t row = bounds[part]; row < bounds[part + 1]; ++row) {
        for_terms(a, inverse_diagonal, row,
                  [&](std::int32_t column, T value) { sum.add(column, value); });
        if (!sum.drain_into(pattern.columns_of(row), values + pattern.offsets[row])) return false;
      }
      return true;
    });
  }

  Buffer<std::int32_t> unknowns;  ///< the rows of A that K has
  Buffer<std::int32_t> constraints;
  IndexMap leading_map;  ///< of the columns of K
  IndexMap complement_map;

 private:
  /// Calls `add(column, value)` for each term of a row of the complement.
  template <class Add>
  void for_terms(const Rows<T>& a, const T* inverse_diagonal, std::int64_t row,
                 const Add& add) const {
    const std::int32_t* const places = places_.data();
    const auto add_constraints_of = [&](std::int64_t i, T factor) {
      for (auto k = a.offsets[i], end = a.offsets[i + 1]; k < end; ++k) {
        if (const std::int32_t place = places[a.columns[k]]; place < 0)
          add(~place, factor * a.values[k]);
      }
    };
    const std::int64_t i = constraints[row];
    add_constraints_of(i, 1);
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      const std::int32_t j = a.columns[k];
      if (places[j] < 0) continue;
      prefetch_row(a, j);
      add_constraints_of(j, -a.values[k] * inverse_diagonal[j]);
    }
  }

  Buffer<std::int32_t> places_;  // of each column in K, or the bitwise complement of its place in C
};

}  // namespace treadle::detail
