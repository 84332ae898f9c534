#include "sparse/csr/transpose.hpp"

#include <treadle/scan/detail/counting_sort.hpp>

#include "core/scalar.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::detail {

// A stable sort of the entries by column leaves each new row in order.
template <Scalar T>
Csr<T> transpose(const Rows<T>& a, const Team& team) {
  CsrArrays<T> out{a.rows, {}, Buffer<std::int32_t>(a.nonzeros()), Buffer<T>(a.nonzeros())};
  const auto move_entries = [&](std::int64_t k, std::int64_t end, const auto& place) {
    std::int64_t row = std::upper_bound(a.offsets, a.offsets + a.rows, k) - a.offsets - 1;
    for (; k < end; ++k) {
      while (a.offsets[row + 1] <= k) ++row;
      const std::int64_t to = place(k);
      out.columns[to] = static_cast<std::int32_t>(row);
      out.values[to] = a.values[k];
    }
  };
  out.offsets = counting_sort(std::span(a.columns, a.nonzeros()), a.cols, team, move_entries);
  return CsrAccess::adopt(std::move(out));
}

#define TREADLE_INSTANTIATE(T) template Csr<T> transpose(const Rows<T>&, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
