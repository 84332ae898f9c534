#include "precond/amg/tentative.hpp"

#include <cmath>

#include "precond/tuning.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

/// A row of the identity in the block of each row's aggregate.
template <Scalar W>
Csr<W> indicators(const Aggregates& aggregates, int block, const Team& team) {
  const std::int64_t rows = aggregates.of_node.size() * block;
  return build_rows<W>({rows, aggregates.count * block, rows * block}, team, [&] {
    return [&](std::int64_t i, RowWriter<W>& out) {
      const auto row = static_cast<std::int32_t>(i);
      const std::int64_t group = aggregates.of_node[row / block];
      if (group == Aggregates::kNone) return;
      for (int d = 0; d < block; ++d) out.add(group * block + d, d == row % block ? 1 : 0);
    };
  });
}

/// Gram-Schmidt on the rows of one aggregate. Leaves Q in `fine`, and R in that aggregate's rows of
/// `coarse`. A dependent vector becomes zero.
template <Scalar W>
void orthonormalise(std::span<const std::int32_t> nodes, std::int64_t group, std::int64_t rows,
                    NearNull<W>& fine, NearNull<W>& coarse) {
  const int count = coarse.block;
  const auto for_rows_of = [&](int vector, const auto& visit) {
    for (const std::int64_t node : nodes) {
      for (int d = 0; d < fine.block; ++d)
        visit(&fine.vectors[vector * rows + node * fine.block + d]);
    }
  };
  const auto norm = [&](int vector) {
    double largest = 0;
    for_rows_of(vector, [&](const W* v) { largest = std::max(largest, max_norm(*v)); });
    const double factor = inverse_or_zero(largest);
    double sum = 0;
    for_rows_of(vector, [&](const W* v) { sum += squared(*v, factor); });
    return largest * std::sqrt(sum);
  };
  for (int j = 0; j < count; ++j) {
    W* const r = &coarse.vectors[j * coarse.vectors.size() / count + group * count];
    const double before = norm(j);
    for (int i = 0; i < j; ++i) {
      const std::int64_t back = (i - j) * rows;
      for_rows_of(j, [&](const W* v) { r[i] += conjugate(v[back]) * *v; });
      for_rows_of(j, [&](W* v) { *v -= r[i] * v[back]; });
    }
    if (const double after = norm(j); after > tuning::kDependentVector * before) r[j] = after;
    for_rows_of(j, [factor = inverse_or_zero(r[j])](W* v) { *v *= factor; });
  }
}

}  // namespace

template <Scalar W>
Csr<W> tentative_prolongator(const Aggregates& aggregates, NearNull<W>& near_null,
                             const Team& team) {
  if (near_null.count == 0) return indicators<W>(aggregates, near_null.block, team);

  const std::int64_t rows = aggregates.of_node.size() * near_null.block;
  const int count = near_null.count;
  NearNull<W> fine =
      std::exchange(near_null, {count, count, std::vector<W>(aggregates.count * count * count)});
  const Csr<double> members = transpose(rows_of(indicators<double>(aggregates, 1, team)), team);
  for_rows(rows_of(members), team, [&](std::int64_t group, std::int64_t end) {
    for (; group < end; ++group) {
      orthonormalise(rows_of(members).columns_of(group), group, rows, fine, near_null);
    }
  });
  return build_rows<W>({rows, aggregates.count * count, rows * count}, team, [&] {
    return [&](std::int64_t i, RowWriter<W>& out) {
      const std::int64_t group = aggregates.of_node[i / fine.block];
      if (group == Aggregates::kNone) return;
      for (int j = 0; j < count; ++j) out.add(group * count + j, fine.vectors[j * rows + i]);
    };
  });
}

template Csr<double> tentative_prolongator(const Aggregates&, NearNull<double>&, const Team&);
template Csr<std::complex<double>> tentative_prolongator(const Aggregates&,
                                                         NearNull<std::complex<double>>&,
                                                         const Team&);

}  // namespace treadle::detail
