#include "precond/saddle_blocks.hpp"

#include "sparse/build_rows.hpp"
#include "sparse/row_sum.hpp"
#include "sparse/survey.hpp"

namespace treadle::detail {

template <Scalar T>
SaddleBlocks<T>::SaddleBlocks(const Rows<T>& a, int sign, const Team& team)
    : unknowns(a.rows), constraints(a.rows) {
  // The place of each row in K, or the complement of its place in C.
  Buffer<std::int32_t> places(a.rows);
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) places[i] = sign_of(value_at(a, i, i));
  });
  std::int32_t in_k = 0;
  std::int32_t in_c = 0;
  for (std::int32_t i = 0; i < a.rows; ++i) {
    (places[i] == sign ? unknowns[in_k] : constraints[in_c]) = i;
    places[i] = places[i] == sign ? in_k++ : ~in_c++;
  }
  unknowns.truncate(in_k);
  constraints.truncate(in_c);

  const auto block = [&](const Buffer<std::int32_t>& rows, const Buffer<std::int32_t>& columns) {
    const std::int32_t flip = &columns == &unknowns ? 0 : ~0;
    return build_rows<T>({rows.size(), columns.size(), a.nonzeros()}, team, [&] {
      return [&](std::int64_t i, RowWriter<T>& out) {
        for (auto at = a.offsets[rows[i]]; at < a.offsets[rows[i] + 1]; ++at) {
          const std::int32_t place = places[a.columns[at]] ^ flip;
          if (place >= 0) out.add(place, a.values[at]);
        }
      };
    });
  };
  k = block(unknowns, unknowns);
  g = block(unknowns, constraints);
  h = block(constraints, unknowns);
  c = block(constraints, constraints);
}

template <Scalar T>
Csr<T> SaddleBlocks<T>::approximate_complement(const T* inverse_diagonal, double most_entries,
                                               const Team& team) const {
  const Rows<T> left = rows_of(h);
  const Rows<T> right = rows_of(g);
  std::int64_t terms = c.nonzeros();
  for (const std::int32_t j : h.columns()) terms += right.length(j);
  if (static_cast<double>(std::min(terms, c.rows() * c.rows())) > most_entries) throw std::bad_alloc();

  return build_rows<T>({c.rows(), c.rows(), std::min(terms, c.rows() * c.rows())}, team, [&] {
    return [&, sum = RowSum<T>(c.rows())](std::int64_t i, RowWriter<T>& out) mutable {
      sum.add_row(rows_of(c), i, T{1});
      for (auto at = left.offsets[i]; at < left.offsets[i + 1]; ++at) {
        sum.add_row(right, left.columns[at], -left.values[at] * inverse_diagonal[left.columns[at]]);
      }
      sum.sort();
      sum.drain([&](std::int32_t column, T value) { out.add(column, value); });
    };
  });
}

#define TREADLE_INSTANTIATE(T) template struct SaddleBlocks<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
